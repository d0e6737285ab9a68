import "primereact/resources/themes/lara-light-blue/theme.css";
import "primeicons/primeicons.css";
import "primeflex/primeflex.css";
import { Button } from "primereact/button";
import { Calendar } from "primereact/calendar";
import { Card } from "primereact/card";
import { Checkbox } from "primereact/checkbox";
import { Chip } from "primereact/chip";
import { Column } from "primereact/column";
import { ConfirmPopup, confirmPopup } from "primereact/confirmpopup";
import { DataTable } from "primereact/datatable";
import { Dialog } from "primereact/dialog";
import { Dropdown } from "primereact/dropdown";
import { InputNumber } from "primereact/inputnumber";
import { InputSwitch } from "primereact/inputswitch";
import { InputText } from "primereact/inputtext";
import { InputTextarea } from "primereact/inputtextarea";
import { Menu } from "primereact/menu";
import { MultiSelect } from "primereact/multiselect";
import { ProgressBar } from "primereact/progressbar";
import { Sidebar } from "primereact/sidebar";
import { TabPanel, TabView } from "primereact/tabview";
import { Tag } from "primereact/tag";
import { Toast } from "primereact/toast";
import { useRef, useState } from "react";
import { createRoot } from "react-dom/client";

const DEPOTS = { Northgate: 12, Riverside: 8, Airport: 5 };
const STATUSES = { "On the road": "success", "In workshop": "warning", Parked: "info" };
const JOBS = ["Oil change", "Brakes", "Tyres", "Inspection"];
const VANS = [
  ["KT-481", "Ford Transit", "Nadia Hale", "Northgate", 84200, "On the road"],
  ["LM-902", "Mercedes Sprinter", "Piet Vos", "Riverside", 131050, "In workshop"],
  ["BR-117", "Renault Kangoo", "Joy Mensah", "Airport", 22400, "Parked"],
  ["ZD-350", "Fiat Ducato", "Karl Eng", "Northgate", 67900, "On the road"],
  ["HW-763", "Iveco Daily", "Rosa Pinto", "Riverside", 98310, "On the road"],
  ["PC-228", "Opel Vivaro", "Sam Reilly", "Northgate", 45780, "Parked"],
].map(([plate, model, driver, depot, mileage, status], id) => ({ id, plate, model, driver, depot, mileage, status }));

function Field({ id, label, error, children }) {
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children}
      {error && <small className="p-error">{error}</small>}
    </div>
  );
}

function useForm(initial) {
  const [values, setValues] = useState(initial);
  const set = (name, value) => setValues({ ...values, [name]: value });
  const bind = (name) => ({ value: values[name], onChange: (event) => set(name, event.target.value) });
  return { values, set, bind, reset: () => setValues(initial) };
}

function Editor({ van, onSave, onHide }) {
  const { values, set, bind } = useForm(van);
  const footer = (
    <>
      <Button label="Cancel" text onClick={onHide} />
      <Button label="Save" icon="pi pi-check" onClick={() => onSave(values)} />
    </>
  );
  return (
    <Dialog header="Vehicle details" visible footer={footer} onHide={onHide} className="p-fluid w-30rem">
      <Field id="plate" label="Plate">
        <InputText id="plate" {...bind("plate")} />
      </Field>
      <Field id="model" label="Model">
        <InputText id="model" {...bind("model")} />
      </Field>
      <Field id="mileage" label="Mileage">
        <InputNumber
          inputId="mileage"
          showButtons
          value={values.mileage}
          onValueChange={(e) => set("mileage", e.value)}
        />
      </Field>
      <div className="grid">
        <div className="col">
          <Field id="driver" label="Driver">
            <InputText id="driver" {...bind("driver")} />
          </Field>
        </div>
        <div className="col">
          <Field id="depot" label="Depot">
            <Dropdown inputId="depot" options={Object.keys(DEPOTS)} {...bind("depot")} />
          </Field>
        </div>
      </div>
      <div className="h-6rem text-color-secondary">Changes reach the driver overnight.</div>
    </Dialog>
  );
}

function Details({ van }) {
  const facts = { Plate: van.plate, Driver: van.driver, Depot: van.depot, Odometer: `${van.mileage} km` };
  const [tracked, setTracked] = useState(true);
  return (
    <>
      {Object.entries(facts).map(([name, value]) => (
        <div key={name} className="flex justify-content-between py-2">
          <span className="text-500">{name}</span>
          <span>{value}</span>
        </div>
      ))}
      <h4>Equipment</h4>
      <div className="flex flex-wrap gap-2">
        {["Tow bar", "Roof rack", "Dash cam"].map((name) => (
          <Chip key={name} label={name} removable />
        ))}
      </div>
      <div className="flex align-items-center gap-2 mt-4">
        <InputSwitch inputId="tracked" checked={tracked} onChange={(e) => setTracked(e.value)} />
        <label htmlFor="tracked">GPS tracking</label>
      </div>
    </>
  );
}

function Vehicles({ vans, setVans, notify }) {
  const [search, setSearch] = useState("");
  const [selection, setSelection] = useState([]);
  const [edited, setEdited] = useState(null);
  const [shown, setShown] = useState(null);
  const table = useRef(null);
  const menu = useRef(null);
  const park = () => setVans(vans.map((van) => (selection.includes(van) ? { ...van, status: "Parked" } : van)));
  const items = [
    { label: "Export CSV", icon: "pi pi-download", command: () => table.current.exportCSV() },
    { label: "Mark as parked", icon: "pi pi-flag", command: park },
    { label: "Clear selection", icon: "pi pi-times", command: () => setSelection([]) },
    { label: "Reload", icon: "pi pi-refresh", command: () => setVans(VANS) },
  ];
  const add = () => setEdited({ id: Date.now(), plate: "", model: "", driver: "", mileage: 0, status: "Parked" });
  const save = (van) => {
    setVans([...vans.filter(({ id }) => id !== van.id), van].sort((a, b) => a.id - b.id));
    setEdited(null);
    notify("Vehicle saved", `${van.plate} is up to date.`);
  };
  const remove = (event, van) =>
    confirmPopup({
      target: event.currentTarget,
      message: `Remove ${van.plate} from the fleet?`,
      icon: "pi pi-exclamation-triangle",
      accept: () => {
        setVans(vans.filter((other) => other !== van));
        notify("Vehicle removed", `${van.plate} has left the fleet.`);
      },
    });
  const actions = (van) => (
    <>
      <Button icon="pi pi-eye" rounded text onClick={() => setShown(van)} />
      <Button icon="pi pi-pencil" rounded text onClick={() => setEdited(van)} />
      <Button icon="pi pi-trash" rounded text severity="danger" onClick={(event) => remove(event, van)} />
    </>
  );
  return (
    <>
      <div className="flex gap-2 mb-3">
        <InputText placeholder="Keyword search" value={search} onChange={(e) => setSearch(e.target.value)} />
        <Button label="Add vehicle" icon="pi pi-plus" onClick={add} />
        <Button icon="pi pi-ellipsis-v" outlined onClick={(event) => menu.current.toggle(event)} />
        <Menu model={items} popup ref={menu} />
      </div>
      <DataTable
        ref={table}
        value={vans}
        dataKey="id"
        size="small"
        paginator
        rows={5}
        rowsPerPageOptions={[5, 10]}
        globalFilter={search}
        selectionMode="checkbox"
        selection={selection}
        onSelectionChange={(e) => setSelection(e.value)}
      >
        <Column selectionMode="multiple" />
        <Column field="plate" header="Plate" sortable />
        <Column field="model" header="Model" sortable />
        <Column field="driver" header="Driver" sortable />
        <Column field="depot" header="Depot" />
        <Column field="mileage" header="Mileage" sortable />
        <Column header="Status" body={({ status }) => <Tag value={status} severity={STATUSES[status]} />} />
        <Column body={actions} />
      </DataTable>
      {edited && <Editor van={edited} onSave={save} onHide={() => setEdited(null)} />}
      <Sidebar visible={!!shown} position="right" header={<b>{shown?.model}</b>} onHide={() => setShown(null)}>
        {shown && <Details van={shown} />}
      </Sidebar>
    </>
  );
}

function Booking({ vans, notify }) {
  const { values, set, bind, reset } = useForm({ van: null, jobs: [], phone: "", notes: "", date: null, loan: false });
  const [tried, setTried] = useState(false);
  const [month, setMonth] = useState(new Date(2024, 5, 1));
  const errors = {
    van: tried && !values.van && "Choose a vehicle.",
    phone: tried && !values.phone && "A phone number is required.",
  };
  const submit = () => {
    setTried(true);
    if (values.van && values.phone) notify("Service booked", `The workshop expects ${values.van}.`);
  };
  return (
    <div className="grid p-fluid">
      <div className="col-6">
        <Field id="van" label="Vehicle" error={errors.van}>
          <Dropdown
            inputId="van"
            options={vans.map((van) => van.plate)}
            placeholder="Select a vehicle"
            invalid={!!errors.van}
            {...bind("van")}
          />
        </Field>
        <Field id="jobs" label="Work needed">
          <MultiSelect inputId="jobs" options={JOBS} placeholder="Select jobs" {...bind("jobs")} />
        </Field>
        <Field id="phone" label="Contact phone" error={errors.phone}>
          <InputText id="phone" invalid={!!errors.phone} {...bind("phone")} />
        </Field>
        <Field id="notes" label="Notes">
          <InputTextarea id="notes" {...bind("notes")} />
        </Field>
        <div className="field-checkbox">
          <Checkbox inputId="loan" checked={values.loan} onChange={(e) => set("loan", e.checked)} />
          <label htmlFor="loan">Courtesy van needed</label>
        </div>
        <div className="flex gap-2">
          <Button label="Reset" outlined onClick={reset} />
          <Button label="Confirm booking" onClick={submit} />
        </div>
      </div>
      <div className="col-4">
        <Field id="date" label="Drop-off date">
          <Calendar
            inputId="date"
            showIcon
            showButtonBar
            viewDate={month}
            onViewDateChange={(e) => setMonth(e.value)}
            {...bind("date")}
          />
        </Field>
      </div>
    </div>
  );
}

function Depot({ name, vans, notify }) {
  const [open, setOpen] = useState(true);
  const footer = (
    <div className="flex gap-2">
      <Button label="Order fuel" onClick={() => notify("Fuel ordered", `A tanker will call at ${name}.`)} />
      <Button icon="pi pi-envelope" outlined onClick={() => notify("Report sent", `${name} has its report.`)} />
    </div>
  );
  return (
    <Card title={name} subTitle={`${DEPOTS[name]} bays`} footer={footer} className="flex-1">
      <div className="text-500">Vans based here</div>
      <div className="text-2xl mb-3">{vans.length}</div>
      <div className="text-500">Occupancy</div>
      <ProgressBar value={Math.round((100 * vans.length) / DEPOTS[name])} />
      <div className="flex align-items-center gap-2 mt-3">
        <InputSwitch inputId={name} checked={open} onChange={(e) => setOpen(e.value)} />
        <label htmlFor={name}>Open at weekends</label>
      </div>
    </Card>
  );
}

function App() {
  const [vans, setVans] = useState(VANS);
  const toast = useRef(null);
  const notify = (summary, detail) => toast.current.show({ severity: "success", summary, detail, life: 10000 });
  const figures = {
    "Fleet size": vans.length,
    "Awaiting repair": vans.filter((van) => van.status === "In workshop").length,
    "Fuel this month": "€4,820",
  };
  return (
    <div className="px-4" style={{ fontFamily: "var(--font-family)" }}>
      <Toast ref={toast} />
      <ConfirmPopup />
      <div className="flex align-items-center gap-6 py-2">
        <h2>Larkspur Fleet</h2>
        {Object.entries(figures).map(([name, value]) => (
          <div key={name}>
            <div className="text-500">{name}</div>
            <div className="text-xl font-bold">{value}</div>
          </div>
        ))}
      </div>
      <TabView>
        <TabPanel header="Vehicles">
          <Vehicles vans={vans} setVans={setVans} notify={notify} />
        </TabPanel>
        <TabPanel header="Book a service">
          <Booking vans={vans} notify={notify} />
        </TabPanel>
        <TabPanel header="Depots">
          <div className="flex gap-3">
            {Object.keys(DEPOTS).map((name) => (
              <Depot key={name} name={name} vans={vans.filter((van) => van.depot === name)} notify={notify} />
            ))}
          </div>
        </TabPanel>
      </TabView>
    </div>
  );
}

createRoot(document.getElementById("app")).render(<App />);
