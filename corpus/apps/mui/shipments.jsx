import { Add, Close, Delete, Edit, MoreVert, Print } from "@mui/icons-material";
import {
  Autocomplete,
  Box,
  Button,
  Checkbox,
  Chip,
  Dialog,
  DialogActions,
  DialogContent,
  DialogTitle,
  Drawer,
  FormControlLabel,
  FormLabel,
  IconButton,
  List,
  ListItem,
  ListItemText,
  Menu,
  MenuItem,
  Popover,
  Radio,
  RadioGroup,
  Stack,
  Step,
  StepLabel,
  Stepper,
  Tab,
  Tabs,
  TextField,
  Typography,
} from "@mui/material";
import { DataGrid } from "@mui/x-data-grid";
import { DatePicker } from "@mui/x-date-pickers";
import dayjs from "dayjs";
import { useState } from "react";
import { carriers, customers, statusColors } from "./data.js";

const blank = { customer: null, destination: "", carrier: "", weight: "", pickup: "2025-03-24", status: "Booked" };

function ShipmentForm({ row, onSave, onClose }) {
  const [draft, setDraft] = useState(row);
  const [isChecked, setIsChecked] = useState(false);
  const set = (name, value) => setDraft({ ...draft, [name]: value });
  const errors = {
    customer: !draft.customer && "Choose a customer",
    destination: !draft.destination && "Enter the destination city",
    weight: !(draft.weight > 0) && "Must be more than 0 kg",
  };
  const error = (name) => isChecked && errors[name] && { error: true, helperText: errors[name] };
  const field = (name) => ({ value: draft[name], onChange: (event) => set(name, event.target.value), ...error(name) });
  const submit = () => (Object.values(errors).some(Boolean) ? setIsChecked(true) : onSave(draft));
  return (
    <Dialog open fullWidth onClose={onClose}>
      <DialogTitle>{row.id ? `Edit ${row.id}` : "New shipment"}</DialogTitle>
      <IconButton onClick={onClose} sx={{ position: "absolute", right: 8, top: 8 }}>
        <Close />
      </IconButton>
      <DialogContent dividers>
        <Stack spacing={2}>
          <Autocomplete
            options={customers}
            value={draft.customer}
            onChange={(_, name) => set("customer", name)}
            renderInput={(params) => <TextField {...params} label="Customer" {...error("customer")} />}
          />
          <Stack direction="row" spacing={2}>
            <TextField fullWidth label="Destination" {...field("destination")} />
            <TextField fullWidth label="Weight" type="number" {...field("weight")} />
          </Stack>
          <TextField select label="Carrier" {...field("carrier")}>
            {carriers.map((name) => (
              <MenuItem key={name} value={name}>
                {name}
              </MenuItem>
            ))}
          </TextField>
          <DatePicker
            label="Pickup date"
            value={dayjs(draft.pickup)}
            onChange={(day) => day?.isValid() && set("pickup", day.format("YYYY-MM-DD"))}
          />
          <FormLabel>Service level</FormLabel>
          <RadioGroup row defaultValue="Standard">
            {["Economy", "Standard", "Express"].map((name) => (
              <FormControlLabel key={name} value={name} label={name} control={<Radio />} />
            ))}
          </RadioGroup>
          <FormControlLabel control={<Checkbox />} label="Contains hazardous goods" />
          <TextField label="Driver instructions" multiline rows={2} />
        </Stack>
      </DialogContent>
      <DialogActions>
        <Button onClick={onClose}>Cancel</Button>
        <Button variant="contained" onClick={submit}>
          {row.id ? "Save" : "Book shipment"}
        </Button>
      </DialogActions>
    </Dialog>
  );
}

function Details({ row, notify, onClose }) {
  const facts = {
    Customer: row.customer,
    Destination: row.destination,
    Carrier: row.carrier,
    "Gross weight": `${row.weight} kg`,
    "Pickup date": row.pickup,
  };
  return (
    <Drawer open anchor="right" onClose={onClose}>
      <Stack spacing={2} sx={{ width: 420, p: 2 }}>
        <Stack direction="row" alignItems="center">
          <Typography variant="h6" sx={{ flexGrow: 1 }}>
            Shipment {row.id}
          </Typography>
          <IconButton onClick={() => notify("Label sent to the printer")}>
            <Print />
          </IconButton>
          <IconButton onClick={onClose}>
            <Close />
          </IconButton>
        </Stack>
        <Stepper activeStep={{ Booked: 0, Delivered: 3 }[row.status] ?? 1} alternativeLabel>
          {["Collected", "Customs", "Handed over"].map((name) => (
            <Step key={name}>
              <StepLabel>{name}</StepLabel>
            </Step>
          ))}
        </Stepper>
        <List dense>
          {Object.entries(facts).map(([name, fact]) => (
            <ListItem key={name}>
              <ListItemText primary={name} secondary={fact} />
            </ListItem>
          ))}
        </List>
        <TextField placeholder="Write a note for the team" multiline rows={2} />
        <Stack direction="row" spacing={1}>
          <Button variant="contained" onClick={() => notify("Note added")}>
            Add note
          </Button>
          <Button onClick={() => notify(`${row.customer} was notified`)}>Notify customer</Button>
        </Stack>
      </Stack>
    </Drawer>
  );
}

export function Shipments({ rows, setRows, notify }) {
  const [status, setStatus] = useState("All");
  const [open, setOpen] = useState({});
  const close = () => setOpen({});
  const opener = (what, row) => (event) => {
    event.stopPropagation();
    setOpen({ what, row, anchor: event.currentTarget });
  };
  const commit = (changed, message) => {
    setRows(changed);
    notify(message);
    close();
  };
  const save = (row) => {
    if (row.id)
      return commit(
        rows.map((old) => (old.id === row.id ? row : old)),
        `Shipment ${row.id} updated`,
      );
    const id = `SH-${Math.max(1040, ...rows.map((old) => Number(old.id.slice(3)))) + 1}`;
    commit([...rows, { ...row, id }], `Shipment ${id} booked`);
  };
  const remove = ({ id }) =>
    commit(
      rows.filter((row) => row.id !== id),
      `Shipment ${id} deleted`,
    );
  const actions = ({ row }) =>
    Object.entries({ form: Edit, confirm: Delete, menu: MoreVert }).map(([what, Icon]) => (
      <IconButton key={what} size="small" onClick={opener(what, row)}>
        <Icon fontSize="small" />
      </IconButton>
    ));
  const chip = ({ value }) => <Chip size="small" label={value} color={statusColors[value]} />;
  const columns = [
    { field: "id", headerName: "Reference", width: 120 },
    { field: "customer", headerName: "Customer", flex: 1 },
    { field: "destination", headerName: "Destination", width: 130 },
    { field: "carrier", headerName: "Carrier", width: 120 },
    { field: "weight", headerName: "Weight (kg)", type: "number", width: 130 },
    { field: "status", headerName: "Status", width: 120, renderCell: chip },
    { field: "actions", headerName: "Actions", width: 120, sortable: false, renderCell: actions },
  ];
  return (
    <>
      <Stack direction="row" justifyContent="space-between" alignItems="center" sx={{ mb: 2 }}>
        <Tabs value={status} onChange={(_, chosen) => setStatus(chosen)}>
          {["All", ...Object.keys(statusColors)].map((name) => (
            <Tab key={name} value={name} label={name} />
          ))}
        </Tabs>
        <Button variant="contained" startIcon={<Add />} onClick={opener("form", blank)}>
          New shipment
        </Button>
      </Stack>
      <Box sx={{ height: 530 }}>
        <DataGrid
          rows={rows.filter((row) => status === "All" || row.status === status)}
          columns={columns}
          checkboxSelection
          showToolbar
          pageSizeOptions={[6, 12, 24]}
          initialState={{ pagination: { paginationModel: { pageSize: 6 } } }}
        />
      </Box>
      {open.what === "form" && <ShipmentForm row={open.row} onSave={save} onClose={close} />}
      {open.what === "details" && <Details row={open.row} notify={notify} onClose={close} />}
      {open.what === "menu" && (
        <Menu open anchorEl={open.anchor} onClose={close}>
          <MenuItem onClick={opener("details", open.row)}>View details</MenuItem>
          <MenuItem onClick={() => save({ ...open.row, id: undefined })}>Duplicate</MenuItem>
          <MenuItem onClick={() => save({ ...open.row, status: "Delivered" })}>Mark as delivered</MenuItem>
          <MenuItem onClick={() => commit(rows, "Waybill sent by email")}>Email waybill</MenuItem>
          <MenuItem onClick={() => commit(rows, "Claim opened")}>Report damage</MenuItem>
        </Menu>
      )}
      {open.what === "confirm" && (
        <Popover open anchorEl={open.anchor} onClose={close} anchorOrigin={{ vertical: "bottom", horizontal: "left" }}>
          <Typography sx={{ p: 2 }}>Delete shipment {open.row.id}?</Typography>
          <DialogActions>
            <Button onClick={close}>Keep</Button>
            <Button color="error" onClick={() => remove(open.row)}>
              Delete
            </Button>
          </DialogActions>
        </Popover>
      )}
    </>
  );
}
