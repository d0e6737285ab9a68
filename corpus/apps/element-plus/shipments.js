import { ElMessage } from "element-plus";
import { Delete, Edit, Refresh, Search, View } from "@element-plus/icons-vue";

export default {
  props: ["shipments", "carriers"],
  setup: () => ({ Delete, Edit, Refresh, Search, View }),
  data: () => ({
    tab: "All",
    query: "",
    carrier: "",
    page: 1,
    selected: [],
    viewed: null,
    draft: null,
    colours: { Booked: "info", "In transit": "primary", Delayed: "danger", Delivered: "success" },
  }),
  computed: {
    rows() {
      return this.shipments
        .filter((row) => ["All", row.status].includes(this.tab) && (!this.carrier || row.carrier === this.carrier))
        .filter((row) => (row.id + row.customer).toLowerCase().includes(this.query.toLowerCase()));
    },
  },
  methods: {
    count(status) {
      return this.shipments.filter((row) => row.status === status).length;
    },
    mark(rows, status) {
      rows.forEach((row) => (row.status = status));
      ElMessage.success(`${rows.length} marked as ${status.toLowerCase()}`);
    },
    remove(row) {
      this.shipments.splice(this.shipments.indexOf(row), 1);
      ElMessage.success(`${row.id} deleted`);
    },
    save() {
      Object.assign(
        this.shipments.find((row) => row.id === this.draft.id),
        this.draft,
      );
      this.draft = null;
      ElMessage.success("Changes saved");
    },
  },
  template: `
    <el-row>
      <el-col :span="6"><el-statistic title="Awaiting pickup" :value="count('Booked')" /></el-col>
      <el-col :span="6"><el-statistic title="On the way" :value="count('In transit')" /></el-col>
      <el-col :span="6"><el-statistic title="Claims this year" :value="14" /></el-col>
      <el-col :span="6"><el-statistic title="Monthly spend" :value="18450" prefix="€" /></el-col>
    </el-row>
    <el-tabs v-model="tab">
      <el-tab-pane v-for="name in ['All', ...Object.keys(colours)]" :label="name" :name="name" />
    </el-tabs>
    <el-space>
      <el-input v-model="query" placeholder="Search shipments" :prefix-icon="Search" />
      <el-select v-model="carrier" placeholder="Any carrier" clearable style="width: 160px">
        <el-option v-for="{ name } in carriers" :value="name" />
      </el-select>
      <el-button :icon="Refresh" circle @click="query = carrier = ''" />
      <el-dropdown trigger="click" @command="mark(selected, $event)">
        <el-button>Bulk actions<el-icon class="el-icon--right"><arrow-down /></el-icon></el-button>
        <template #dropdown>
          <el-dropdown-menu>
            <el-dropdown-item command="In transit">Dispatch</el-dropdown-item>
            <el-dropdown-item command="Delayed">Report delay</el-dropdown-item>
            <el-dropdown-item command="Delivered">Mark as delivered</el-dropdown-item>
          </el-dropdown-menu>
        </template>
      </el-dropdown>
      <el-text>{{ selected.length }} selected</el-text>
    </el-space>
    <el-table :data="rows.slice(page * 10 - 10, page * 10)" height="430" @selection-change="selected = $event">
      <el-table-column type="selection" fixed width="45" />
      <el-table-column prop="id" label="Reference" fixed width="110" />
      <el-table-column prop="customer" label="Customer" sortable width="170" />
      <el-table-column prop="city" label="Destination" width="120" />
      <el-table-column label="Status" width="120" #default="{ row }">
        <el-tag :type="colours[row.status]">{{ row.status }}</el-tag>
      </el-table-column>
      <el-table-column prop="weight" label="Weight (kg)" sortable width="140" />
      <el-table-column prop="due" label="Due" sortable width="130" />
      <el-table-column prop="carrier" label="Carrier" width="140" />
      <el-table-column prop="cost" label="Cost" width="120" />
      <el-table-column label="Operations" fixed="right" width="140" #default="{ row }">
        <el-button :icon="View" size="small" circle @click="viewed = row" />
        <el-button :icon="Edit" size="small" circle @click="draft = { ...row }" />
        <el-popconfirm :title="'Delete ' + row.id + '?'" width="180" @confirm="remove(row)">
          <template #reference><el-button :icon="Delete" type="danger" size="small" circle /></template>
        </el-popconfirm>
      </el-table-column>
    </el-table>
    <el-pagination v-model:current-page="page" :total="rows.length" layout="total, prev, pager, next, jumper" />

    <el-drawer v-if="viewed" model-value :title="'Shipment ' + viewed.id" size="480" @closed="viewed = null">
      <el-descriptions :column="1" border>
        <el-descriptions-item label="Customer">{{ viewed.customer }}</el-descriptions-item>
        <el-descriptions-item label="Destination">{{ viewed.city }}</el-descriptions-item>
        <el-descriptions-item label="Carrier">{{ viewed.carrier }}</el-descriptions-item>
        <el-descriptions-item label="Freight charge">{{ viewed.cost }}</el-descriptions-item>
        <el-descriptions-item label="Handling">
          <el-tag v-for="(tag, at) in viewed.tags" :key="tag" closable @close="viewed.tags.splice(at, 1)">
            {{ tag }}
          </el-tag>
        </el-descriptions-item>
      </el-descriptions>
      <h4>History</h4>
      <el-timeline>
        <el-timeline-item timestamp="2024-04-26">Order received</el-timeline-item>
        <el-timeline-item timestamp="2024-04-29">Labels printed</el-timeline-item>
      </el-timeline>
      <el-input v-model="viewed.note" type="textarea" placeholder="Leave a note for the driver" />
      <template #footer>
        <el-button @click="mark([viewed], 'Delayed')">Report delay</el-button>
        <el-button type="primary" @click="mark([viewed], 'Delivered')">Confirm delivery</el-button>
      </template>
    </el-drawer>

    <el-dialog v-if="draft" model-value :title="'Edit ' + draft.id" width="640" @closed="draft = null">
      <el-form label-width="110">
        <el-form-item label="Customer"><el-input v-model="draft.customer" /></el-form-item>
        <el-form-item label="Destination"><el-input v-model="draft.city" /></el-form-item>
        <el-form-item label="Weight (kg)"><el-input-number v-model="draft.weight" :min="1" /></el-form-item>
        <el-form-item label="Due date"><el-date-picker v-model="draft.due" value-format="YYYY-MM-DD" /></el-form-item>
      </el-form>
      <template #footer>
        <el-button @click="draft = null">Cancel</el-button>
        <el-button type="primary" @click="save">Save</el-button>
      </template>
    </el-dialog>`,
};
