import "@mantine/core/styles.css";
import "@mantine/dates/styles.css";
import "@mantine/notifications/styles.css";
import {
  ActionIcon,
  Anchor,
  AppShell,
  Avatar,
  Badge,
  Box,
  Button,
  Card,
  Checkbox,
  Chip,
  Drawer,
  Group,
  MantineProvider,
  Menu,
  Modal,
  NavLink,
  NumberInput,
  Pagination,
  Paper,
  PinInput,
  Popover,
  Progress,
  Radio,
  SegmentedControl,
  Select,
  SimpleGrid,
  Stack,
  Switch,
  Table,
  Tabs,
  TagsInput,
  Text,
  Textarea,
  TextInput,
  Title,
  useMantineColorScheme,
} from "@mantine/core";
import { DatePickerInput } from "@mantine/dates";
import { isEmail, isNotEmpty, useForm } from "@mantine/form";
import { Notifications, notifications } from "@mantine/notifications";
import {
  IconBell,
  IconCalendarPlus,
  IconDots,
  IconDownload,
  IconHome,
  IconMail,
  IconMoon,
  IconPaw,
  IconPencil,
  IconPhone,
  IconPill,
  IconPrinter,
  IconRefresh,
  IconSearch,
  IconShoppingCart,
  IconStar,
  IconTrash,
} from "@tabler/icons-react";
import { useState } from "react";
import { createRoot } from "react-dom/client";

const VETS = ["Dr. Amara Osei", "Dr. Felix Lund", "Dr. Priya Raman", "Dr. Tomas Vega"];
const PATIENTS = [
  { name: "Biscuit", species: "Dog", owner: "Helen Okafor", weight: 12.4, vaccines: "Up to date", balance: 84 },
  { name: "Mochi", species: "Cat", owner: "Daniel Reyes", weight: 4.1, vaccines: "Overdue", balance: 0 },
  { name: "Juniper", species: "Rabbit", owner: "Sofia Lindqvist", weight: 1.8, vaccines: "Due soon", balance: 36 },
  { name: "Atlas", species: "Dog", owner: "Marcus Webb", weight: 31.6, vaccines: "Up to date", balance: 215 },
  { name: "Pepper", species: "Cat", owner: "Nadia Karim", weight: 5.3, vaccines: "Up to date", balance: 52 },
  { name: "Kiwi", species: "Parrot", owner: "Owen Pryce", weight: 0.4, vaccines: "Due soon", balance: 19 },
];
const VISITS = [
  { time: "09:00", pet: "Mochi", reason: "Booster shot", vet: VETS[0] },
  { time: "09:40", pet: "Atlas", reason: "Limping", vet: VETS[1] },
  { time: "10:15", pet: "Kiwi", reason: "Beak trim", vet: VETS[2] },
  { time: "11:30", pet: "Pepper", reason: "Dental cleaning", vet: VETS[3] },
];
const DRUGS = [
  { name: "Amoxicillin", form: "250 mg tablets", stock: 140, price: "$0.80" },
  { name: "Meloxicam", form: "Oral suspension", stock: 18, price: "$14.50" },
  { name: "Gabapentin", form: "100 mg capsules", stock: 96, price: "$0.55" },
  { name: "Prednisolone", form: "5 mg tablets", stock: 7, price: "$0.35" },
  { name: "Fipronil", form: "Spot-on pipettes", stock: 64, price: "$9.20" },
];
const WEEK = { Mon: 22, Tue: 31, Wed: 18, Thu: 27, Fri: 35, Sat: 12 };

const toast = (title, message) => notifications.show({ title, message, autoClose: 10000 });

function Tool({ icon: Icon, color = "gray", ...props }) {
  return (
    <ActionIcon variant="subtle" color={color} {...props}>
      <Icon size={18} />
    </ActionIcon>
  );
}

function Fact({ label, children }) {
  return (
    <div>
      <Text size="xs" c="dimmed">
        {label}
      </Text>
      <Text fw={600} size="lg">
        {children}
      </Text>
    </div>
  );
}

function Today() {
  const [arrived, setArrived] = useState([]);
  const checkIn = ({ pet, vet }) => {
    setArrived([...arrived, pet]);
    toast("Checked in", `${pet} is waiting for ${vet}`);
  };
  const figures = { Appointments: 24, "In waiting room": 2 + arrived.length, "No-shows": 1, Takings: "$1,865" };
  return (
    <Stack>
      <SimpleGrid cols={4}>
        {Object.entries(figures).map(([label, value]) => (
          <Paper key={label} withBorder p="md">
            <Fact label={label}>{value}</Fact>
          </Paper>
        ))}
      </SimpleGrid>
      <Group align="start" grow>
        <Stack gap="xs">
          <Group justify="space-between">
            <Title order={4}>Next up</Title>
            <Tool icon={IconPrinter} />
          </Group>
          {VISITS.map((visit) => (
            <Card key={visit.pet} withBorder padding="sm">
              <Group>
                <Text c="dimmed">{visit.time}</Text>
                <Box flex={1}>
                  <Text fw={600}>{visit.pet}</Text>
                  <Text size="sm">{visit.reason}</Text>
                  <Text size="xs" c="dimmed">
                    {visit.vet}
                  </Text>
                </Box>
                {arrived.includes(visit.pet) ? (
                  <Badge color="green">Arrived</Badge>
                ) : (
                  <Button size="xs" variant="light" onClick={() => checkIn(visit)}>
                    Check in
                  </Button>
                )}
                <Tool icon={IconPhone} onClick={() => toast("Calling", `The owner of ${visit.pet}`)} />
              </Group>
            </Card>
          ))}
        </Stack>
        <Card withBorder>
          <Group>
            <Title order={4} flex={1}>
              Visits this week
            </Title>
            <Tool icon={IconRefresh} />
            <Tool icon={IconDownload} />
          </Group>
          <svg viewBox="0 0 360 200" fontSize={12} textAnchor="middle">
            {Object.entries(WEEK).map(([day, count], index) => (
              <g key={day} transform={`translate(${30 + index * 60})`}>
                <rect x={-18} y={175 - count * 4} width={36} height={count * 4} fill="#228be6" />
                <text y={170 - count * 4}>{count}</text>
                <text y={192}>{day}</text>
              </g>
            ))}
          </svg>
        </Card>
      </Group>
    </Stack>
  );
}

function Record({ patient }) {
  return (
    <Tabs defaultValue="summary">
      <Tabs.List mb="md">
        <Tabs.Tab value="summary">Summary</Tabs.Tab>
        <Tabs.Tab value="history">History</Tabs.Tab>
        <Tabs.Tab value="labs">Lab results</Tabs.Tab>
      </Tabs.List>
      <Tabs.Panel value="summary">
        <Stack>
          <SimpleGrid cols={2}>
            <Fact label="Owner">{patient.owner}</Fact>
            <Fact label="Weight">{patient.weight} kg</Fact>
            <Fact label="Microchip">985 112 004 731</Fact>
            <Fact label="Insurer">Pawsure</Fact>
          </SimpleGrid>
          <TagsInput label="Allergies" defaultValue={["Chicken", "Penicillin", "Pollen"]} />
          <Textarea label="Handling notes" placeholder="Anything the team should know" />
          <Switch label="Vaccination reminders" defaultChecked />
          <Switch label="Needs a muzzle" />
          <Group>
            <Button onClick={() => toast("Saved", `The record of ${patient.name} was updated`)}>Save record</Button>
            <Tool icon={IconPrinter} />
            <Tool icon={IconMail} />
          </Group>
        </Stack>
      </Tabs.Panel>
      <Tabs.Panel value="history">Annual check-up on 3 March 2024.</Tabs.Panel>
      <Tabs.Panel value="labs">No results yet.</Tabs.Panel>
    </Tabs>
  );
}

function Patients() {
  const [patients, setPatients] = useState(PATIENTS);
  const [search, setSearch] = useState("");
  const [species, setSpecies] = useState("All");
  const [selected, setSelected] = useState([]);
  const [open, setOpen] = useState(null);
  const shown = patients
    .filter((patient) => `${patient.name} ${patient.owner}`.toLowerCase().includes(search.toLowerCase()))
    .filter((patient) => ["All", `${patient.species}s`].includes(species));
  const toggle = (row) =>
    setSelected(selected.includes(row) ? selected.filter((other) => other !== row) : [...selected, row]);
  return (
    <Stack>
      <Group>
        <TextInput
          placeholder="Pet or owner"
          leftSection={<IconSearch size={16} />}
          onChange={(event) => setSearch(event.target.value)}
        />
        <SegmentedControl data={["All", "Dogs", "Cats"]} value={species} onChange={setSpecies} />
        <Button ml="auto" variant="default">
          Export list
        </Button>
        <Button>Add patient</Button>
      </Group>
      <Table>
        <Table.Thead>
          <Table.Tr>
            <Table.Th>
              <Checkbox
                checked={selected.length === shown.length}
                onChange={(event) => setSelected(event.target.checked ? shown : [])}
              />
            </Table.Th>
            {["Name", "Species", "Owner", "Weight", "Vaccines", "Balance", ""].map((title) => (
              <Table.Th key={title}>{title}</Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {shown.map((row) => (
            <Table.Tr key={row.name}>
              <Table.Td>
                <Checkbox checked={selected.includes(row)} onChange={() => toggle(row)} />
              </Table.Td>
              <Table.Td>
                <Anchor onClick={() => setOpen(row)}>{row.name}</Anchor>
              </Table.Td>
              <Table.Td>{row.species}</Table.Td>
              <Table.Td>{row.owner}</Table.Td>
              <Table.Td>{row.weight} kg</Table.Td>
              <Table.Td>
                <Badge variant="light">{row.vaccines}</Badge>
              </Table.Td>
              <Table.Td>${row.balance.toFixed(2)}</Table.Td>
              <Table.Td>
                <Group gap={4}>
                  <Tool icon={IconStar} />
                  <Tool icon={IconPencil} onClick={() => setOpen(row)} />
                  <Menu position="bottom-start">
                    <Menu.Target>
                      <Tool icon={IconDots} />
                    </Menu.Target>
                    <Menu.Dropdown>
                      <Menu.Item onClick={() => toast("Reminder sent", row.owner)}>Send reminder</Menu.Item>
                      <Menu.Item>Print label</Menu.Item>
                      <Menu.Item>Transfer owner</Menu.Item>
                      <Menu.Divider />
                      <Menu.Item color="red" onClick={() => setPatients(patients.filter((other) => other !== row))}>
                        Archive
                      </Menu.Item>
                    </Menu.Dropdown>
                  </Menu>
                </Group>
              </Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      <Pagination total={4} />
      <Drawer opened={!!open} onClose={() => setOpen(null)} position="right" title={open?.name}>
        {open && <Record patient={open} />}
      </Drawer>
    </Stack>
  );
}

function Booking() {
  const form = useForm({
    initialValues: { pet: "", email: "", vet: null, date: "2024-05-14", minutes: 20, kind: "Check-up", symptoms: "" },
    validate: {
      pet: isNotEmpty("Tell us who is coming"),
      email: isEmail("Invalid email"),
      vet: isNotEmpty("Choose a vet"),
    },
  });
  return (
    <form onSubmit={form.onSubmit(({ pet, date }) => toast("Booked", `${pet} is expected on ${date}`))}>
      <SimpleGrid cols={2} maw={900}>
        <TextInput label="Pet name" withAsterisk {...form.getInputProps("pet")} />
        <TextInput label="Owner email" withAsterisk placeholder="name@example.com" {...form.getInputProps("email")} />
        <NumberInput label="Duration" suffix=" min" step={10} {...form.getInputProps("minutes")} />
        <Select label="Veterinarian" placeholder="Pick one" data={VETS} {...form.getInputProps("vet")} />
        <Radio.Group label="Visit type" {...form.getInputProps("kind")}>
          <Group mt="xs">
            {["Check-up", "Vaccination", "Surgery"].map((kind) => (
              <Radio key={kind} value={kind} label={kind} />
            ))}
          </Group>
        </Radio.Group>
        <DatePickerInput label="Visit date" clearable {...form.getInputProps("date")} />
        <Stack>
          <Textarea label="Symptoms" {...form.getInputProps("symptoms")} />
          <Group>
            <Chip>Fasting</Chip>
            <Chip>Sedation</Chip>
            <Chip>Home visit</Chip>
          </Group>
          <Checkbox label="Text the owner a day before" />
          <Group>
            <Button type="submit">Book appointment</Button>
            <Button variant="default" onClick={form.reset}>
              Reset
            </Button>
          </Group>
        </Stack>
      </SimpleGrid>
    </form>
  );
}

function Remove({ name, onConfirm }) {
  const [opened, setOpened] = useState(false);
  return (
    <Popover opened={opened} onChange={setOpened} withArrow shadow="md">
      <Popover.Target>
        <Tool icon={IconTrash} color="red" onClick={() => setOpened(true)} />
      </Popover.Target>
      <Popover.Dropdown>
        <Text size="sm" mb="xs">
          Remove {name} from the formulary?
        </Text>
        <Group>
          <Button size="xs" variant="default" onClick={() => setOpened(false)}>
            Keep
          </Button>
          <Button size="xs" color="red" onClick={onConfirm}>
            Remove
          </Button>
        </Group>
      </Popover.Dropdown>
    </Popover>
  );
}

function Pharmacy() {
  const [drugs, setDrugs] = useState(DRUGS);
  const [open, setOpen] = useState(null);
  const [pin, setPin] = useState("");
  const dispense = () => {
    toast(pin.length === 4 ? "Dispensed" : "PIN needed", open.name);
    if (pin.length === 4) setOpen(null);
  };
  return (
    <Tabs defaultValue="stock">
      <Tabs.List mb="md">
        <Tabs.Tab value="stock">Stock</Tabs.Tab>
        <Tabs.Tab value="orders">Orders</Tabs.Tab>
        <Tabs.Tab value="suppliers">Suppliers</Tabs.Tab>
      </Tabs.List>
      <Tabs.Panel value="stock">
        <SimpleGrid cols={3} verticalSpacing="xl">
          {drugs.map((drug) => (
            <Card key={drug.name} withBorder>
              <Group justify="space-between">
                <Text fw={600}>{drug.name}</Text>
                {drug.stock < 20 && <Badge color="orange">Low</Badge>}
              </Group>
              <Text size="sm" c="dimmed">
                {drug.form}
              </Text>
              <Group grow my="xs">
                <Fact label="In stock">{drug.stock}</Fact>
                <Fact label="Unit price">{drug.price}</Fact>
              </Group>
              <Progress value={drug.stock / 2} mb="md" />
              <Group gap="xs">
                <Button size="xs" mr="auto" onClick={() => setOpen(drug)}>
                  Dispense
                </Button>
                <Tool icon={IconShoppingCart} onClick={() => toast("Reordered", drug.name)} />
                <Remove name={drug.name} onConfirm={() => setDrugs(drugs.filter((other) => other !== drug))} />
              </Group>
            </Card>
          ))}
        </SimpleGrid>
      </Tabs.Panel>
      <Tabs.Panel value="orders">No open orders.</Tabs.Panel>
      <Tabs.Panel value="suppliers">Northfield Veterinary Supply</Tabs.Panel>
      <Modal opened={!!open} onClose={() => setOpen(null)} title={`Dispense ${open?.name ?? ""}`}>
        <Stack>
          <Select label="Patient" placeholder="Search patients" searchable data={PATIENTS.map(({ name }) => name)} />
          <NumberInput label="Quantity" defaultValue={14} min={1} />
          <TextInput label="Directions" description="Printed on the label" />
          <Checkbox label="Add to the owner's bill" defaultChecked />
          <div>
            <Text size="sm" fw={500}>
              Staff PIN
            </Text>
            <PinInput type="number" mask value={pin} onChange={setPin} />
          </div>
          <Anchor size="sm" onClick={() => toast("PIN reset", "Ask the practice manager")}>
            Forgot your PIN?
          </Anchor>
          <Group justify="end">
            <Button variant="default" onClick={() => setOpen(null)}>
              Cancel
            </Button>
            <Button onClick={dispense}>Authorize</Button>
          </Group>
        </Stack>
      </Modal>
    </Tabs>
  );
}

const PAGES = {
  Today: [IconHome, Today],
  Patients: [IconPaw, Patients],
  "Book a visit": [IconCalendarPlus, Booking],
  Pharmacy: [IconPill, Pharmacy],
};

function App() {
  const [page, setPage] = useState("Today");
  const { toggleColorScheme } = useMantineColorScheme();
  const [, Page] = PAGES[page];
  return (
    <AppShell header={{ height: 56 }} navbar={{ width: 190 }} padding="md">
      <AppShell.Header>
        <Group h="100%" px="md">
          <Text fw={700} flex={1}>
            Willow Vets
          </Text>
          <Tool icon={IconMoon} onClick={toggleColorScheme} />
          <Tool icon={IconBell} onClick={() => toast("All caught up", "There is nothing new")} />
          <Avatar name="Rosa Marin" color="initials" />
        </Group>
      </AppShell.Header>
      <AppShell.Navbar p="xs">
        {Object.entries(PAGES).map(([name, [Icon]]) => (
          <NavLink
            key={name}
            href="#"
            label={name}
            leftSection={<Icon size={18} />}
            active={name === page}
            onClick={() => setPage(name)}
          />
        ))}
      </AppShell.Navbar>
      <AppShell.Main>
        <Title order={2} mb="md">
          {page}
        </Title>
        <Page />
      </AppShell.Main>
    </AppShell>
  );
}

createRoot(document.getElementById("app")).render(
  <MantineProvider>
    <Notifications />
    <App />
  </MantineProvider>,
);
