import "@coreui/coreui/dist/css/coreui.min.css";
import * as icons from "@coreui/icons";
import { CIcon } from "@coreui/icons-react";
import {
  CAlert,
  CAvatar,
  CBadge,
  CBreadcrumb,
  CBreadcrumbItem,
  CButton,
  CButtonGroup,
  CCard,
  CCardBody,
  CCardFooter,
  CCardHeader,
  CCloseButton,
  CCol,
  CContainer,
  CDropdown,
  CDropdownDivider,
  CDropdownHeader,
  CDropdownItem,
  CDropdownMenu,
  CDropdownToggle,
  CForm,
  CFormCheck,
  CFormInput,
  CFormRange,
  CFormSelect,
  CFormSwitch,
  CFormTextarea,
  CHeader,
  CHeaderNav,
  CHeaderToggler,
  CInputGroup,
  CInputGroupText,
  CListGroup,
  CListGroupItem,
  CModal,
  CModalBody,
  CModalFooter,
  CModalHeader,
  CModalTitle,
  CNavItem,
  CNavLink,
  CNavTitle,
  COffcanvas,
  COffcanvasBody,
  COffcanvasHeader,
  COffcanvasTitle,
  CPagination,
  CPaginationItem,
  CProgress,
  CRow,
  CSidebar,
  CSidebarBrand,
  CSidebarHeader,
  CSidebarNav,
  CTab,
  CTabContent,
  CTabList,
  CTabPanel,
  CTable,
  CTableBody,
  CTableDataCell,
  CTableHead,
  CTableHeaderCell,
  CTableRow,
  CTabs,
  CToast,
  CToastBody,
  CToastClose,
  CToaster,
  CWidgetStatsF,
  useColorModes,
} from "@coreui/react";
import { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";

const DEPOTS = ["Bristol", "Leeds", "Glasgow"];
const DRIVERS = ["Nadia Okafor", "Owen Pryce", "Hana Sato", "Luis Ferreira", "Greta Lind", "Sam Whitlock"];
const COLORS = { Available: "success", "On route": "info", "In workshop": "warning" };
const PAGE_SIZE = 6;
const VEHICLES = [
  ["BX21 KLM", "Ford Transit", 0, 0, 48210, "On route"],
  ["LD70 RTA", "Mercedes Sprinter", 1, 1, 91455, "Available"],
  ["SG22 WPE", "Renault Master", 2, 2, 30120, "In workshop"],
  ["BX19 HND", "Iveco Daily", 3, 0, 132870, "Available"],
  ["LD68 VCO", "Vauxhall Vivaro", 4, 1, 158302, "In workshop"],
  ["SG23 EVA", "Nissan Townstar", 5, 2, 8940, "On route"],
  ["BX20 PQS", "Peugeot Boxer", 1, 0, 77615, "Available"],
  ["LD21 ZUN", "Fiat Ducato", 2, 1, 54008, "On route"],
].map(([plate, model, driver, depot, miles, status], index) => ({
  id: index + 1,
  plate,
  model,
  driver: DRIVERS[driver],
  depot: DEPOTS[depot],
  miles,
  status,
}));
const NO_FILTER = { depot: "", statuses: Object.keys(COLORS), miles: 200000 };

const toggled = (list, item) => (list.includes(item) ? list.filter((other) => other !== item) : [...list, item]);
const fieldsOf = (form) => Object.fromEntries(new FormData(form));
const Status = ({ status }) => <CBadge color={COLORS[status]}>{status}</CBadge>;
const IconButton = ({ icon, color = "secondary", ...rest }) => (
  <CButton color={color} variant="ghost" size="sm" {...rest}>
    <CIcon icon={icon} />
  </CButton>
);

function Dashboard({ vehicles, notify }) {
  const [period, setPeriod] = useState("Month");
  const [requests, setRequests] = useState(["Tyre replacement", "Windscreen repair", "Roof rack"]);
  const days = { Day: 1, Week: 7, Month: 30 }[period];
  const stats = [
    ["Fleet size", vehicles.length, icons.cilTruck, "primary"],
    ["Fuel spend", `£${(days * 214).toLocaleString()}`, icons.cilDrop, "info"],
    ["Trips completed", days * 13, icons.cilMap, "success"],
  ];
  const decide = (request, verdict) => {
    setRequests(toggled(requests, request));
    notify(`${request} ${verdict}`);
  };
  return (
    <>
      <CButtonGroup className="mb-3">
        {["Day", "Week", "Month"].map((name) => (
          <CButton key={name} color="outline-secondary" active={name === period} onClick={() => setPeriod(name)}>
            {name}
          </CButton>
        ))}
      </CButtonGroup>
      <CRow xs={{ gutter: 4 }}>
        {stats.map(([title, value, icon, color]) => (
          <CCol key={title} md={4}>
            <CWidgetStatsF color={color} icon={<CIcon icon={icon} height={24} />} title={title} value={value} />
          </CCol>
        ))}
        <CCol md={6}>
          <CCard>
            <CCardHeader>Utilisation by depot</CCardHeader>
            <CCardBody>
              {[82, 64, 47].map((share, index) => (
                <div key={share} className="mb-3">
                  <div className="d-flex justify-content-between">
                    <span>{DEPOTS[index]}</span>
                    <strong>{share}%</strong>
                  </div>
                  <CProgress thin value={share} />
                </div>
              ))}
            </CCardBody>
            <CCardFooter>
              <a href="#vehicles">View all</a>
            </CCardFooter>
          </CCard>
        </CCol>
        <CCol md={6}>
          <CCard>
            <CCardHeader>Repair requests</CCardHeader>
            <CListGroup flush>
              {requests.map((request) => (
                <CListGroupItem key={request} className="d-flex align-items-center gap-2">
                  <span className="me-auto">{request}</span>
                  <CButton color="success" variant="outline" size="sm" onClick={() => decide(request, "approved")}>
                    Approve
                  </CButton>
                  <CButton color="danger" variant="outline" size="sm" onClick={() => decide(request, "declined")}>
                    Decline
                  </CButton>
                </CListGroupItem>
              ))}
            </CListGroup>
            <CCardFooter>
              <a href="#vehicles/3">View all</a>
            </CCardFooter>
          </CCard>
        </CCol>
      </CRow>
    </>
  );
}

function Filters({ filter, setFilter, visible, onHide }) {
  const change = (part) => setFilter({ ...filter, ...part });
  return (
    <COffcanvas placement="end" visible={visible} onHide={onHide}>
      <COffcanvasHeader>
        <COffcanvasTitle>Filter vehicles</COffcanvasTitle>
        <CCloseButton className="text-reset" onClick={onHide} />
      </COffcanvasHeader>
      <COffcanvasBody>
        <CFormSelect
          id="filter-depot"
          label="Depot"
          options={[{ label: "Any depot", value: "" }, ...DEPOTS]}
          value={filter.depot}
          onChange={(event) => change({ depot: event.target.value })}
        />
        <h6 className="mt-4">Status</h6>
        {Object.keys(COLORS).map((status, index) => (
          <CFormCheck
            key={status}
            id={`status-${index}`}
            label={status}
            checked={filter.statuses.includes(status)}
            onChange={() => change({ statuses: toggled(filter.statuses, status) })}
          />
        ))}
        <div className="my-4">
          <CFormRange
            id="filter-miles"
            label="Maximum mileage"
            min={0}
            max={200000}
            step={10000}
            value={filter.miles}
            onChange={(event) => change({ miles: Number(event.target.value) })}
          />
        </div>
        <CButton color="primary" onClick={onHide}>
          Show results
        </CButton>
        <CButton color="link" onClick={() => setFilter(NO_FILTER)}>
          Reset
        </CButton>
      </COffcanvasBody>
    </COffcanvas>
  );
}

function Editor({ vehicle, onSave, onClose }) {
  const submit = (event) => {
    event.preventDefault();
    const fields = fieldsOf(event.target);
    onSave({ ...vehicle, ...fields, miles: Number(fields.miles) });
  };
  return (
    <CModal visible onClose={onClose}>
      <CForm onSubmit={submit}>
        <CModalHeader>
          <CModalTitle>{vehicle.plate ? `Edit ${vehicle.plate}` : "New vehicle"}</CModalTitle>
        </CModalHeader>
        <CModalBody>
          <CRow className="g-3">
            <CCol md={6}>
              <CFormInput id="plate" name="plate" label="Registration" defaultValue={vehicle.plate} required />
            </CCol>
            <CCol md={6}>
              <CFormInput id="model" name="model" label="Model" defaultValue={vehicle.model} required />
            </CCol>
            <CCol md={6}>
              <CFormSelect id="driver" name="driver" label="Driver" options={DRIVERS} defaultValue={vehicle.driver} />
            </CCol>
            <CCol md={6}>
              <CFormSelect id="depot" name="depot" label="Depot" options={DEPOTS} defaultValue={vehicle.depot} />
            </CCol>
            <CCol md={6}>
              <CInputGroup>
                <CInputGroupText>Odometer</CInputGroupText>
                <CFormInput name="miles" type="number" defaultValue={vehicle.miles} />
              </CInputGroup>
            </CCol>
            <CCol md={6}>
              <CFormSwitch id="tracked" name="tracked" label="GPS tracking" defaultChecked />
            </CCol>
          </CRow>
        </CModalBody>
        <CModalFooter>
          <CButton color="secondary" onClick={onClose}>
            Cancel
          </CButton>
          <CButton color="primary" type="submit">
            Save changes
          </CButton>
        </CModalFooter>
      </CForm>
    </CModal>
  );
}

function Vehicles({ vehicles, setVehicles, notify }) {
  const [query, setQuery] = useState("");
  const [filter, setFilter] = useState(NO_FILTER);
  const [filtering, setFiltering] = useState(false);
  const [page, setPage] = useState(0);
  const [chosen, setChosen] = useState([]);
  const [edited, setEdited] = useState();
  const [doomed, setDoomed] = useState();
  const matches = vehicles
    .filter(({ plate, model }) => `${plate} ${model}`.toLowerCase().includes(query.toLowerCase()))
    .filter(
      ({ depot, status, miles }) =>
        depot.includes(filter.depot) && filter.statuses.includes(status) && miles <= filter.miles,
    );
  const pages = Math.max(1, Math.ceil(matches.length / PAGE_SIZE));
  const at = Math.min(page, pages - 1);
  const rows = matches.slice(at * PAGE_SIZE, (at + 1) * PAGE_SIZE);
  const without = (id) => vehicles.filter((vehicle) => vehicle.id !== id);
  const save = (vehicle) => {
    setVehicles([...without(vehicle.id), vehicle].sort((a, b) => a.id - b.id));
    setEdited();
    notify(`${vehicle.plate} saved`);
  };
  const remove = () => {
    setVehicles(without(doomed.id));
    setDoomed();
    notify(`${doomed.plate} removed`);
  };
  const repair = () => {
    setVehicles(
      vehicles.map((vehicle) => (chosen.includes(vehicle.id) ? { ...vehicle, status: "In workshop" } : vehicle)),
    );
    setChosen([]);
  };
  const add = () => setEdited({ id: Math.max(0, ...vehicles.map(({ id }) => id)) + 1, status: "Available" });
  return (
    <CCard>
      <CCardHeader className="d-flex gap-2">
        <CFormInput
          className="w-25 me-auto"
          placeholder="Search plate or model"
          value={query}
          onChange={(event) => setQuery(event.target.value)}
        />
        {chosen.length > 0 && (
          <CButton color="warning" onClick={repair}>
            Send to workshop ({chosen.length})
          </CButton>
        )}
        <CButton color="secondary" variant="outline" onClick={() => setFiltering(true)}>
          <CIcon icon={icons.cilFilter} /> Filters
        </CButton>
        <CButton color="primary" onClick={add}>
          <CIcon icon={icons.cilPlus} /> Add vehicle
        </CButton>
      </CCardHeader>
      <CCardBody>
        <CTable hover align="middle">
          <CTableHead>
            <CTableRow>
              <CTableHeaderCell>
                <CFormCheck
                  checked={rows.every(({ id }) => chosen.includes(id))}
                  onChange={(event) => setChosen(event.target.checked ? rows.map(({ id }) => id) : [])}
                />
              </CTableHeaderCell>
              {["Registration", "Model", "Driver", "Depot", "Mileage", "Status", ""].map((name) => (
                <CTableHeaderCell key={name} scope="col">
                  {name}
                </CTableHeaderCell>
              ))}
            </CTableRow>
          </CTableHead>
          <CTableBody>
            {rows.map((row) => (
              <CTableRow key={row.id}>
                <CTableDataCell>
                  <CFormCheck checked={chosen.includes(row.id)} onChange={() => setChosen(toggled(chosen, row.id))} />
                </CTableDataCell>
                <CTableDataCell>
                  <a href={`#vehicles/${row.id}`}>{row.plate}</a>
                </CTableDataCell>
                <CTableDataCell>{row.model}</CTableDataCell>
                <CTableDataCell>{row.driver}</CTableDataCell>
                <CTableDataCell>{row.depot}</CTableDataCell>
                <CTableDataCell>{row.miles.toLocaleString()}</CTableDataCell>
                <CTableDataCell>
                  <Status status={row.status} />
                </CTableDataCell>
                <CTableDataCell>
                  <IconButton icon={icons.cilLocationPin} onClick={() => notify(`${row.plate} is near ${row.depot}`)} />
                  <IconButton icon={icons.cilPencil} onClick={() => setEdited(row)} />
                  <IconButton icon={icons.cilTrash} color="danger" onClick={() => setDoomed(row)} />
                </CTableDataCell>
              </CTableRow>
            ))}
          </CTableBody>
        </CTable>
        <CPagination align="end">
          <CPaginationItem disabled={at === 0} onClick={() => setPage(at - 1)}>
            Previous
          </CPaginationItem>
          {Array.from({ length: pages }, (_, index) => (
            <CPaginationItem key={index} active={index === at} onClick={() => setPage(index)}>
              {index + 1}
            </CPaginationItem>
          ))}
          <CPaginationItem disabled={at === pages - 1} onClick={() => setPage(at + 1)}>
            Next
          </CPaginationItem>
        </CPagination>
      </CCardBody>
      <Filters filter={filter} setFilter={setFilter} visible={filtering} onHide={() => setFiltering(false)} />
      {edited && <Editor vehicle={edited} onSave={save} onClose={() => setEdited()} />}
      {doomed && (
        <CModal visible alignment="center" onClose={() => setDoomed()}>
          <CModalHeader>
            <CModalTitle>Remove vehicle?</CModalTitle>
          </CModalHeader>
          <CModalBody>{doomed.plate} and its service history will be deleted.</CModalBody>
          <CModalFooter>
            <CButton color="secondary" onClick={() => setDoomed()}>
              Keep it
            </CButton>
            <CButton color="danger" onClick={remove}>
              Remove
            </CButton>
          </CModalFooter>
        </CModal>
      )}
    </CCard>
  );
}

function Vehicle({ vehicle, notify }) {
  const facts = {
    Driver: vehicle.driver,
    "Home depot": vehicle.depot,
    Mileage: vehicle.miles.toLocaleString(),
    "MOT due": "12 April 2024",
    Insurer: "Northgate Mutual",
  };
  const services = [
    { date: "2024-02-02", work: "Brake pads", garage: "Kirkstall Motors", cost: "£240.00" },
    { date: "2023-10-17", work: "Oil change", garage: "QuickLane", cost: "£89.50" },
    { date: "2023-05-30", work: "Clutch", garage: "Kirkstall Motors", cost: "£910.00" },
  ];
  return (
    <>
      <div className="d-flex align-items-center gap-2 mb-3">
        <h3 className="mb-0">{vehicle.model}</h3>
        <Status status={vehicle.status} />
        <CButton className="ms-auto" color="primary" onClick={() => notify(`Reminder sent to ${vehicle.driver}`)}>
          Send reminder
        </CButton>
        <CDropdown alignment="end">
          <CDropdownToggle color="secondary">More</CDropdownToggle>
          <CDropdownMenu>
            {["Request inspection", "Order fuel card", "Report damage"].map((name) => (
              <CDropdownItem key={name} as="button" onClick={() => notify(`${name}: ticket opened`)}>
                {name}
              </CDropdownItem>
            ))}
          </CDropdownMenu>
        </CDropdown>
      </div>
      <CRow>
        <CCol md={4}>
          <CCard>
            <CCardHeader>Details</CCardHeader>
            <CCardBody>
              <dl>
                {Object.entries(facts).map(([name, value]) => (
                  <div key={name}>
                    <dt>{name}</dt>
                    <dd>{value}</dd>
                  </div>
                ))}
              </dl>
            </CCardBody>
          </CCard>
        </CCol>
        <CCol md={8}>
          <CCard>
            <CCardBody>
              <CTabs defaultActiveItemKey="service">
                <CTabList variant="tabs">
                  <CTab itemKey="service">Service history</CTab>
                  <CTab itemKey="documents">Documents</CTab>
                  <CTab itemKey="fines">Fines</CTab>
                </CTabList>
                <CTabContent>
                  <CTabPanel className="pt-3" itemKey="service">
                    <CTable columns={["date", "work", "garage", "cost"]} items={services} />
                  </CTabPanel>
                  <CTabPanel className="pt-3" itemKey="documents">
                    The logbook is kept at the depot.
                  </CTabPanel>
                  <CTabPanel className="pt-3" itemKey="fines">
                    No fines are on record.
                  </CTabPanel>
                </CTabContent>
              </CTabs>
            </CCardBody>
          </CCard>
        </CCol>
      </CRow>
    </>
  );
}

function Booking({ vehicles, notify }) {
  const [validated, setValidated] = useState(false);
  const submit = (event) => {
    event.preventDefault();
    setValidated(true);
    if (event.target.checkValidity()) notify(`${fieldsOf(event.target).vehicle} booked`);
  };
  const options = [{ label: "Choose...", value: "" }, ...vehicles.map(({ plate }) => plate)];
  return (
    <CCard>
      <CCardBody>
        <CAlert color="info" dismissible>
          The Glasgow depot is closed on Sundays.
        </CAlert>
        <CForm
          className="row g-3"
          noValidate
          validated={validated}
          onSubmit={submit}
          onReset={() => setValidated(false)}
        >
          <CCol md={4}>
            <CFormSelect
              id="vehicle"
              name="vehicle"
              label="Vehicle"
              options={options}
              feedbackInvalid="Pick a vehicle."
              required
            />
          </CCol>
          <CCol md={4}>
            <CFormInput
              id="email"
              type="email"
              label="Contact email"
              feedbackInvalid="Enter a valid address."
              required
            />
          </CCol>
          <CCol md={4}>
            <CFormInput id="destination" label="Destination" required />
          </CCol>
          {["Pick-up", "Return"].map((leg) => (
            <CCol key={leg} md={6}>
              <h6>{leg}</h6>
              <CRow>
                <CCol>
                  <CFormInput id={`${leg}-date`} type="date" label="Date" feedbackInvalid="Choose a date." required />
                </CCol>
                <CCol>
                  <CFormSelect id={`${leg}-depot`} label="Depot" options={DEPOTS} />
                </CCol>
              </CRow>
            </CCol>
          ))}
          <CCol xs={12}>
            {["Delivery", "Site visit", "Private use"].map((purpose, index) => (
              <CFormCheck
                key={purpose}
                inline
                type="radio"
                name="purpose"
                id={`purpose-${index}`}
                label={purpose}
                defaultChecked={index === 0}
              />
            ))}
          </CCol>
          <CCol xs={12}>
            <CFormTextarea id="notes" label="Notes for the dispatcher" rows={2} />
          </CCol>
          <CCol xs={12}>
            <CFormCheck
              id="licence"
              label="I hold a valid driving licence"
              feedbackInvalid="You must confirm this."
              required
            />
          </CCol>
          <CCol xs={12}>
            <CButton color="primary" type="submit">
              Book vehicle
            </CButton>
            <CButton color="link" type="reset">
              Clear
            </CButton>
          </CCol>
        </CForm>
      </CCardBody>
    </CCard>
  );
}

const PAGES = {
  dashboard: ["Dashboard", icons.cilSpeedometer, Dashboard],
  vehicles: ["Vehicles", icons.cilTruck, Vehicles],
  booking: ["New booking", icons.cilCalendar, Booking],
};

function App() {
  const [hash, setHash] = useState(location.hash);
  const [vehicles, setVehicles] = useState(VEHICLES);
  const [sidebar, setSidebar] = useState(true);
  const [toast, setToast] = useState();
  const { colorMode, setColorMode } = useColorModes();
  useEffect(() => {
    window.onhashchange = () => setHash(location.hash);
  }, []);
  const [page, id] = hash.slice(1).split("/");
  const [title, , Page] = PAGES[page] ?? PAGES.dashboard;
  const vehicle = vehicles.find((other) => other.id === Number(id));
  const notify = (text) =>
    setToast(
      <CToast autohide={false}>
        <div className="d-flex">
          <CToastBody>{text}</CToastBody>
          <CToastClose className="me-2 m-auto" />
        </div>
      </CToast>,
    );
  return (
    <>
      <CSidebar colorScheme="dark" position="fixed" visible={sidebar}>
        <CSidebarHeader className="border-bottom">
          <CSidebarBrand href="#dashboard">Roadbook</CSidebarBrand>
        </CSidebarHeader>
        <CSidebarNav>
          <CNavTitle>Fleet</CNavTitle>
          {Object.entries(PAGES).map(([key, [name, icon]]) => (
            <CNavItem key={key}>
              <CNavLink href={`#${key}`} active={key === page}>
                <CIcon customClassName="nav-icon" icon={icon} />
                {name}
              </CNavLink>
            </CNavItem>
          ))}
        </CSidebarNav>
      </CSidebar>
      <div className="min-vh-100 bg-body-tertiary" style={{ paddingLeft: "var(--cui-sidebar-occupy-start, 0)" }}>
        <CHeader className="mb-4">
          <CContainer fluid>
            <CHeaderToggler onClick={() => setSidebar(!sidebar)}>
              <CIcon icon={icons.cilMenu} size="lg" />
            </CHeaderToggler>
            <CBreadcrumb className="my-0 me-auto">
              <CBreadcrumbItem href="#dashboard">Home</CBreadcrumbItem>
              {vehicle && <CBreadcrumbItem href="#vehicles">Vehicles</CBreadcrumbItem>}
              <CBreadcrumbItem active>{vehicle?.plate ?? title}</CBreadcrumbItem>
            </CBreadcrumb>
            <CHeaderNav className="align-items-center">
              <CNavItem>
                <CNavLink as="button" onClick={() => notify("No unread messages")}>
                  <CIcon icon={icons.cilEnvelopeOpen} size="lg" />
                </CNavLink>
              </CNavItem>
              <CNavItem>
                <CNavLink as="button" onClick={() => setColorMode(colorMode === "dark" ? "light" : "dark")}>
                  <CIcon icon={icons.cilMoon} size="lg" />
                </CNavLink>
              </CNavItem>
              <CDropdown variant="nav-item" alignment="end">
                <CDropdownToggle caret={false}>
                  <CAvatar color="primary" textColor="white">
                    RB
                  </CAvatar>
                </CDropdownToggle>
                <CDropdownMenu>
                  <CDropdownHeader>Rita Bell</CDropdownHeader>
                  <CDropdownItem href="#vehicles/1">My vehicle</CDropdownItem>
                  <CDropdownDivider />
                  <CDropdownItem as="button" onClick={() => notify("Signed out")}>
                    Sign out
                  </CDropdownItem>
                </CDropdownMenu>
              </CDropdown>
            </CHeaderNav>
          </CContainer>
        </CHeader>
        <CContainer fluid className="px-4">
          {vehicle ? (
            <Vehicle vehicle={vehicle} notify={notify} />
          ) : (
            <Page vehicles={vehicles} setVehicles={setVehicles} notify={notify} />
          )}
        </CContainer>
      </div>
      <CToaster className="p-3" placement="bottom-end" push={toast} />
    </>
  );
}

createRoot(document.getElementById("app")).render(<App />);
