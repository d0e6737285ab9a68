import { ElMessage } from "element-plus";

export default {
  props: ["carriers"],
  emits: ["book"],
  data: () => ({
    form: {
      customer: "",
      email: "",
      city: "",
      due: "",
      weight: 100,
      carrier: "",
      service: "Standard",
      tags: [],
      tracking: true,
      note: "",
    },
    rules: {
      customer: { required: true, message: "Enter the customer's name" },
      email: { type: "email", message: "This is not a valid address" },
      city: { required: true, message: "Choose where it goes" },
      due: { required: true, message: "Pick a delivery date" },
    },
  }),
  methods: {
    submit() {
      this.$refs.form.validate((isValid) => {
        if (!isValid) return;
        this.$emit("book", { ...this.form });
        ElMessage.success("Shipment booked");
      });
    },
  },
  template: `
    <el-card header="Booking details">
      <el-form ref="form" :model="form" :rules="rules" label-width="150" style="max-width: 640px">
        <el-form-item label="Customer" prop="customer"><el-input v-model="form.customer" /></el-form-item>
        <el-form-item label="Contact email" prop="email"><el-input v-model="form.email" /></el-form-item>
        <el-form-item label="Destination" prop="city">
          <el-select v-model="form.city" filterable>
            <el-option v-for="city in ['Bergen', 'Ghent', 'Lyon', 'Porto']" :value="city" />
          </el-select>
        </el-form-item>
        <el-form-item label="Deliver by" prop="due">
          <el-date-picker v-model="form.due" value-format="YYYY-MM-DD" />
        </el-form-item>
        <el-form-item label="Weight (kg)" prop="weight"><el-input-number v-model="form.weight" /></el-form-item>
        <el-form-item label="Service" prop="service">
          <el-radio-group v-model="form.service">
            <el-radio v-for="name in ['Economy', 'Standard', 'Express']" :value="name">{{ name }}</el-radio>
          </el-radio-group>
        </el-form-item>
        <el-form-item label="Handling" prop="tags">
          <el-checkbox-group v-model="form.tags">
            <el-checkbox v-for="name in ['Fragile', 'Refrigerated', 'Insured']" :value="name" :label="name" />
          </el-checkbox-group>
        </el-form-item>
        <el-form-item label="Tracking updates" prop="tracking"><el-switch v-model="form.tracking" /></el-form-item>
        <el-form-item label="Instructions" prop="note"><el-input v-model="form.note" type="textarea" /></el-form-item>
        <el-form-item label="Carrier" prop="carrier">
          <el-select v-model="form.carrier" placeholder="Cheapest available" placement="right" style="width: 300px">
            <el-option v-for="{ name } in carriers" :value="name" />
          </el-select>
        </el-form-item>
        <el-form-item>
          <el-button type="primary" @click="submit">Book shipment</el-button>
          <el-button @click="$refs.form.resetFields()">Reset</el-button>
        </el-form-item>
      </el-form>
    </el-card>`,
};
