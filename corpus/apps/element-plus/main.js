import { createApp } from "vue/dist/vue.esm-bundler.js";
import ElementPlus, { ElMessage } from "element-plus";
import * as icons from "@element-plus/icons-vue";
import "element-plus/dist/index.css";
import Booking from "./booking.js";
import Shipments from "./shipments.js";
import { carriers, shipments } from "./data.js";

const Carriers = {
  props: ["carriers"],
  methods: {
    quote: (name) => ElMessage.success({ message: `Quote requested from ${name}`, showClose: true, duration: 10000 }),
  },
  template: `
    <el-alert title="Fuel surcharges rise by 3% on 1 June" type="warning" show-icon />
    <el-row :gutter="16">
      <el-col v-for="carrier in carriers" :span="8">
        <el-card>
          <template #header>
            <el-row justify="space-between">
              <b>{{ carrier.name }}</b><el-switch v-model="carrier.active" active-text="Active" />
            </el-row>
          </template>
          <el-descriptions :column="1">
            <el-descriptions-item label="Mode">{{ carrier.mode }}</el-descriptions-item>
            <el-descriptions-item label="Rate per kg">{{ carrier.rate }}</el-descriptions-item>
            <el-descriptions-item label="Phone">{{ carrier.phone }}</el-descriptions-item>
          </el-descriptions>
          <el-text>On time</el-text><el-progress :percentage="carrier.onTime" />
          <template #footer>
            <el-button @click="quote(carrier.name)">Request quote</el-button>
            <el-button circle :type="carrier.starred ? 'warning' : ''" @click="carrier.starred = !carrier.starred">
              <el-icon><star /></el-icon>
            </el-button>
          </template>
        </el-card>
      </el-col>
    </el-row>`,
};

const app = createApp({
  components: { Booking, Carriers, Shipments },
  data: () => ({ page: "Shipments", isFolded: false, serial: 2052, carriers, shipments }),
  methods: {
    book(form) {
      this.shipments.unshift({ ...form, id: `SH-${this.serial++}`, status: "Booked" });
      this.page = "Shipments";
    },
  },
  template: `
    <el-container style="font-family: sans-serif">
      <el-aside :width="isFolded ? '64px' : '180px'">
        <el-menu :default-active="page" :collapse="isFolded" @select="page = $event">
          <el-menu-item v-for="(icon, name) in { Shipments: 'Box', 'New booking': 'Plus', Carriers: 'Van' }"
            :index="name">
            <el-icon><component :is="icon" /></el-icon><span>{{ name }}</span>
          </el-menu-item>
        </el-menu>
      </el-aside>
      <el-container>
        <el-header style="display: flex; align-items: center; gap: 20px">
          <el-button text icon="Fold" @click="isFolded = !isFolded" />
          <h2 style="flex: 1">{{ page }}</h2>
          <el-badge :value="4"><el-button circle icon="Bell" @click="$message('4 pickups today')" /></el-badge>
          <el-avatar>MO</el-avatar>
        </el-header>
        <el-main style="display: grid; grid-template-columns: 100%; gap: 10px">
          <Shipments v-if="page === 'Shipments'" :shipments :carriers />
          <Booking v-else-if="page === 'New booking'" :carriers @book="book" />
          <Carriers v-else :carriers />
        </el-main>
      </el-container>
    </el-container>`,
});
for (const [name, icon] of Object.entries(icons)) app.component(name, icon);
app.use(ElementPlus).mount("#app");
