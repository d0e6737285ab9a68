import "vuetify/dist/vuetify.css";
import * as icons from "@mdi/js";
import { computed, createApp, reactive, ref } from "vue/dist/vue.esm-bundler.js";
import { createVuetify } from "vuetify";
import * as components from "vuetify/components";
import * as directives from "vuetify/directives";
import { aliases, mdi } from "vuetify/iconsets/mdi-svg";

const VETS = ["Dr. Amara Singh", "Dr. Jonas Weber", "Dr. Paula Costa", "Dr. Ken Mori"];
const SPECIES = ["Dog", "Cat", "Rabbit", "Parrot"];
const patients = ref(
  [
    ["Biscuit", "Dog", "Elena Marsh", 18.4, "$120.00", ["Penicillin", "Chicken"]],
    ["Mochi", "Cat", "Tariq Aziz", 4.1, "$0.00", ["Dust mites", "Fish"]],
    ["Clover", "Rabbit", "June Park", 1.9, "$45.50", []],
    ["Rufus", "Dog", "Walter Boyd", 32.7, "$310.25", []],
    ["Kiwi", "Parrot", "Sofia Reyes", 0.4, "$18.00", []],
    ["Pepper", "Cat", "Noah Klein", 5.3, "$76.00", []],
    ["Juno", "Dog", "Ada Novak", 24.2, "$0.00", []],
  ].map(([name, species, owner, weight, balance, allergies], id) => ({
    id,
    name,
    species,
    owner,
    weight,
    balance,
    allergies,
  })),
);
const visits = ref([
  { time: "09:15", patient: "Rufus", reason: "Limping", arrived: false },
  { time: "10:00", patient: "Mochi", reason: "Dental cleaning", arrived: false },
  { time: "11:30", patient: "Kiwi", reason: "Beak trim", arrived: false },
  { time: "14:45", patient: "Juno", reason: "Booster shot", arrived: false },
]);
const toast = reactive({ open: false, text: "" });
const notify = (text) => Object.assign(toast, { open: true, text });
const required = (what) => [(value) => !!value || `${what} is required`];

const Today = {
  setup() {
    const stats = computed(() => ({
      "Visits today": visits.value.length,
      "Waiting room": visits.value.filter((visit) => visit.arrived).length,
      "Unpaid invoices": "$569.75",
    }));
    const checkIn = (visit) => {
      visit.arrived = true;
      notify(`${visit.patient} is checked in`);
    };
    return { stats, visits, checkIn, notify, stock: { "Rabies vaccine": 6, "Flea tablets": 14 } };
  },
  template: `
    <v-row>
      <v-col v-for="(value, name) in stats" :key="name" cols="4">
        <v-card :subtitle="name"><v-card-text class="text-h4">{{ value }}</v-card-text></v-card>
      </v-col>
      <v-col cols="8">
        <v-card title="Schedule">
          <v-list lines="two">
            <v-list-item v-for="(visit, index) in visits" :key="visit.patient + visit.time"
              :title="visit.patient" :subtitle="visit.reason">
              <template #prepend><span class="mr-4">{{ visit.time }}</span></template>
              <template #append>
                <v-chip v-if="visit.arrived" color="success">Arrived</v-chip>
                <v-btn v-else variant="tonal" size="small" @click="checkIn(visit)">Check in</v-btn>
                <v-btn :icon="icons.mdiPhone" variant="text" @click="notify('Calling the owner of ' + visit.patient)" />
                <v-btn :icon="icons.mdiClose" variant="text" @click="visits.splice(index, 1)" />
              </template>
            </v-list-item>
          </v-list>
        </v-card>
      </v-col>
      <v-col cols="4">
        <v-card v-for="(left, name) in stock" :key="name" :title="name" :text="left + ' doses left'" class="mb-4">
          <v-card-actions><v-btn color="primary" @click="notify(name + ' ordered')">Reorder</v-btn></v-card-actions>
        </v-card>
      </v-col>
    </v-row>`,
};

const Record = {
  props: ["patient"],
  emits: ["close"],
  setup: () => ({ tab: ref("summary"), notify }),
  template: `
    <v-toolbar :title="patient.name">
      <v-btn :icon="icons.mdiPrinter" @click="notify('Record sent to the printer')" />
      <v-btn :icon="icons.mdiClose" @click="$emit('close')" />
    </v-toolbar>
    <v-tabs v-model="tab">
      <v-tab value="summary">Summary</v-tab>
      <v-tab value="vaccines">Vaccinations</v-tab>
      <v-tab value="lab">Lab results</v-tab>
    </v-tabs>
    <v-tabs-window v-model="tab">
      <v-tabs-window-item value="summary">
        <v-list lines="two">
          <v-list-item title="Owner" :subtitle="patient.owner" />
          <v-list-item title="Microchip" :subtitle="'985 112 004 77' + patient.id" />
          <v-list-item title="Last visit" subtitle="March 3, 2024" />
        </v-list>
        <div class="px-4">
          <h4>Allergies</h4>
          <v-chip v-for="name in patient.allergies" :key="name" closable class="mr-2"
            @click:close="patient.allergies = patient.allergies.filter((other) => other !== name)">{{ name }}</v-chip>
          <v-switch v-model="patient.reminders" label="SMS reminders" color="primary" />
          <v-btn href="#booking" color="primary">Schedule follow-up</v-btn>
        </div>
      </v-tabs-window-item>
      <v-tabs-window-item value="vaccines" class="pa-4">All vaccinations are up to date.</v-tabs-window-item>
      <v-tabs-window-item value="lab" class="pa-4">No samples have been taken.</v-tabs-window-item>
    </v-tabs-window>`,
};

const Patients = {
  components: { Record },
  setup() {
    const state = reactive({ search: "", selected: [], edited: null, archived: null, shown: null, valid: null });
    const headers = [
      { title: "Name", key: "name" },
      { title: "Species", key: "species" },
      { title: "Owner", key: "owner" },
      { title: "Weight (kg)", key: "weight" },
      { title: "Balance", key: "balance" },
      { title: "Actions", key: "actions", sortable: false, align: "end" },
    ];
    const without = ({ id }) => patients.value.filter((patient) => patient.id !== id);
    const add = () => {
      state.edited = { id: Math.max(0, ...patients.value.map(({ id }) => id)) + 1, balance: "$0.00", allergies: [] };
    };
    const save = () => {
      if (!state.valid) return;
      patients.value = [...without(state.edited), state.edited].sort((a, b) => a.id - b.id);
      notify(`${state.edited.name} saved`);
      state.edited = null;
    };
    const archive = () => {
      patients.value = without(state.archived);
      notify(`${state.archived.name} archived`);
      state.archived = null;
    };
    return { state, headers, patients, add, save, archive, notify, required, SPECIES };
  },
  template: `
    <v-card>
      <v-card-title class="d-flex align-center ga-4">
        <v-text-field v-model="state.search" label="Search" :prepend-inner-icon="icons.mdiMagnify"
          density="compact" variant="outlined" single-line hide-details />
        <v-spacer />
        <v-btn color="primary" :prepend-icon="icons.mdiPlus" @click="add">Register patient</v-btn>
      </v-card-title>
      <v-data-table v-model="state.selected" :headers="headers" :items="patients" :search="state.search"
        :items-per-page="5" :items-per-page-options="[5, 10, 25]" show-select>
        <template #item.name="{ item }">
          <a href="#patients" @click.prevent="state.shown = item">{{ item.name }}</a>
        </template>
        <template #item.actions="{ item }">
          <v-btn :icon="icons.mdiPencil" size="small" variant="text" @click="state.edited = { ...item }" />
          <v-menu>
            <template #activator="{ props }">
              <v-btn :icon="icons.mdiDotsVertical" size="small" variant="text" v-bind="props" />
            </template>
            <v-list>
              <v-list-item title="Open record" @click="state.shown = item" />
              <v-list-item title="Email statement" @click="notify('Statement sent to ' + item.owner)" />
              <v-list-item title="Archive" @click="state.archived = item" />
            </v-list>
          </v-menu>
        </template>
      </v-data-table>
    </v-card>
    <v-navigation-drawer :model-value="!!state.shown" location="right" width="420" temporary
      @update:model-value="$event || (state.shown = null)">
      <Record v-if="state.shown" :patient="state.shown" @close="state.shown = null" />
    </v-navigation-drawer>
    <v-dialog :model-value="!!state.edited" max-width="600" @update:model-value="state.edited = null">
      <v-card v-if="state.edited" title="Patient details">
        <v-form v-model="state.valid" @submit.prevent="save">
          <v-card-text>
            <v-text-field v-model="state.edited.name" label="Pet name" :rules="required('Name')" />
            <v-select v-model="state.edited.species" label="Species" :items="SPECIES" />
            <v-text-field v-model="state.edited.owner" label="Owner" clearable />
            <v-text-field v-model.number="state.edited.weight" label="Weight" suffix="kg" type="number" />
            <v-combobox v-model="state.edited.allergies" label="Allergies" multiple chips closable-chips />
            <v-checkbox v-model="state.edited.neutered" label="Neutered" hide-details />
          </v-card-text>
          <v-card-actions>
            <v-spacer />
            <v-btn @click="state.edited = null">Cancel</v-btn>
            <v-btn color="primary" type="submit">Save</v-btn>
          </v-card-actions>
        </v-form>
      </v-card>
    </v-dialog>
    <v-dialog :model-value="!!state.archived" max-width="400" @update:model-value="state.archived = null">
      <v-card v-if="state.archived" :title="'Archive ' + state.archived.name + '?'"
        text="The owner will no longer get reminders.">
        <template #actions>
          <v-btn @click="state.archived = null">Not now</v-btn>
          <v-btn color="error" @click="archive">Yes, archive</v-btn>
        </template>
      </v-card>
    </v-dialog>`,
};

const Booking = {
  setup() {
    const form = reactive({ place: "clinic" });
    const picking = ref(false);
    const submit = async (event) => {
      if ((await event).valid) notify(`Visit booked for ${form.patient}`);
    };
    return { form, picking, submit, required, VETS, names: computed(() => patients.value.map(({ name }) => name)) };
  },
  template: `
    <v-card title="New visit">
      <v-form class="pa-4" @submit.prevent="submit">
        <v-row>
          <v-col cols="6">
            <v-autocomplete v-model="form.patient" label="Patient" :items="names" :rules="required('Patient')" />
            <v-text-field v-model="form.phone" label="Contact phone" :rules="required('A phone number')" />
            <v-radio-group v-model="form.place" label="Location" inline>
              <v-radio label="At the clinic" value="clinic" />
              <v-radio label="Home visit" value="home" />
              <v-radio label="Video call" value="video" />
            </v-radio-group>
            <v-textarea v-model="form.symptoms" label="Symptoms" rows="3" counter="200" />
            <v-switch v-model="form.urgent" label="Urgent case" color="error" />
          </v-col>
          <v-col cols="6">
            <v-menu v-model="picking" :close-on-content-click="false" min-width="0">
              <template #activator="{ props }">
                <v-text-field :model-value="form.date?.toLocaleDateString()" label="Visit date" readonly
                  :prepend-inner-icon="icons.mdiCalendar" :rules="required('A date')" v-bind="props" />
              </template>
              <v-date-picker v-model="form.date" hide-header @update:model-value="picking = false" />
            </v-menu>
            <v-select v-model="form.vet" label="Veterinarian" :items="VETS" />
          </v-col>
        </v-row>
        <v-btn color="primary" type="submit">Book visit</v-btn>
        <v-btn variant="text" type="reset">Start over</v-btn>
      </v-form>
    </v-card>`,
};

const PAGES = {
  "#today": { title: "Today", icon: icons.mdiViewDashboard, view: Today },
  "#patients": { title: "Patients", icon: icons.mdiPaw, view: Patients },
  "#booking": { title: "Appointments", icon: icons.mdiCalendarPlus, view: Booking },
};

const App = {
  setup() {
    const hash = ref(location.hash);
    addEventListener("hashchange", () => (hash.value = location.hash));
    const page = computed(() => PAGES[hash.value] ?? PAGES["#today"]);
    return { page, menu: ref(true), toast, notify, PAGES };
  },
  template: `
    <v-app>
      <v-app-bar color="teal">
        <v-app-bar-nav-icon @click="menu = !menu" />
        <v-app-bar-title>Willow Vets</v-app-bar-title>
        <v-btn icon @click="notify('Two lab results are ready')">
          <v-badge content="2" color="error"><v-icon :icon="icons.mdiBell" /></v-badge>
        </v-btn>
        <v-btn :icon="icons.mdiHelpCircle" @click="notify('Dial 204 for the front desk')" />
      </v-app-bar>
      <v-navigation-drawer v-model="menu" permanent>
        <v-list nav>
          <v-list-item v-for="(item, href) in PAGES" :key="href" :href="href" :title="item.title"
            :prepend-icon="item.icon" :active="item === page" />
        </v-list>
      </v-navigation-drawer>
      <v-main><v-container><component :is="page.view" /></v-container></v-main>
      <v-snackbar v-model="toast.open" :timeout="10000">
        {{ toast.text }}
        <template #actions><v-btn @click="toast.open = false">Dismiss</v-btn></template>
      </v-snackbar>
    </v-app>`,
};

const app = createApp(App);
app.config.globalProperties.icons = icons;
app.use(createVuetify({ components, directives, icons: { defaultSet: "mdi", aliases, sets: { mdi } } })).mount("#app");
