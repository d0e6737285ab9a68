import { Visibility, VisibilityOff } from "@mui/icons-material";
import {
  Autocomplete,
  Button,
  FormControlLabel,
  Grid,
  IconButton,
  MenuItem,
  Paper,
  Slider,
  Stack,
  Switch,
  TextField,
  ToggleButton,
  ToggleButtonGroup,
  Typography,
} from "@mui/material";
import { DatePicker } from "@mui/x-date-pickers";
import dayjs from "dayjs";
import { useState } from "react";

const regions = ["Baltics", "Benelux", "Central Europe", "Iberia", "Nordics", "United Kingdom"];

function Section({ title, children }) {
  return (
    <Grid size={6}>
      <Paper sx={{ p: 2, height: "100%" }}>
        <Stack spacing={2}>
          <Typography variant="h6">{title}</Typography>
          {children}
        </Stack>
      </Paper>
    </Grid>
  );
}

function Contact({ title, name, email }) {
  return (
    <Section title={title}>
      <TextField label="Name" defaultValue={name} />
      <TextField label="Email" defaultValue={email} />
    </Section>
  );
}

export function Settings({ notify }) {
  const [unit, setUnit] = useState("kg");
  const [showsKey, setShowsKey] = useState(false);
  const reveal = (
    <IconButton onClick={() => setShowsKey(!showsKey)}>{showsKey ? <VisibilityOff /> : <Visibility />}</IconButton>
  );
  return (
    <Grid container spacing={2} component="form">
      <Section title="Depot">
        <DatePicker label="Contract ends" defaultValue={dayjs("2025-03-20")} />
        <TextField select label="Currency" defaultValue="Euro">
          {["Euro", "Pound sterling", "Swiss franc"].map((name) => (
            <MenuItem key={name} value={name}>
              {name}
            </MenuItem>
          ))}
        </TextField>
        <TextField
          label="Tracking key"
          type={showsKey ? "text" : "password"}
          defaultValue="made-up-key"
          slotProps={{ input: { endAdornment: reveal } }}
        />
        <Autocomplete
          multiple
          options={regions}
          defaultValue={["Benelux", "Nordics"]}
          renderInput={(params) => <TextField {...params} label="Regions served" />}
        />
      </Section>
      <Section title="Preferences">
        <FormControlLabel control={<Switch defaultChecked />} label="Email me about delays" />
        <FormControlLabel control={<Switch />} label="Weekly summary" />
        <ToggleButtonGroup exclusive value={unit} onChange={(_, chosen) => setUnit(chosen ?? unit)}>
          <ToggleButton value="kg">Kilograms</ToggleButton>
          <ToggleButton value="lb">Pounds</ToggleButton>
        </ToggleButtonGroup>
        <Typography>Delay tolerance (hours)</Typography>
        <Slider defaultValue={12} max={48} valueLabelDisplay="auto" />
      </Section>
      <Contact title="Dispatch contact" name="Rosa Imani" email="rosa@quayside.example" />
      <Contact title="Billing contact" name="Tomas Berg" email="tomas@quayside.example" />
      <Button variant="contained" onClick={() => notify("Settings saved")}>
        Save changes
      </Button>
    </Grid>
  );
}
