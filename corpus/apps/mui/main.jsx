import { Dashboard, HelpOutline, Inventory2, Notifications, Settings as SettingsIcon } from "@mui/icons-material";
import {
  Alert,
  AppBar,
  Badge,
  Box,
  CssBaseline,
  Drawer,
  IconButton,
  List,
  ListItem,
  ListItemButton,
  ListItemIcon,
  ListItemText,
  Snackbar,
  Toolbar,
  Typography,
} from "@mui/material";
import { LocalizationProvider } from "@mui/x-date-pickers";
import { AdapterDayjs } from "@mui/x-date-pickers/AdapterDayjs";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import { shipments } from "./data.js";
import { Overview } from "./overview.jsx";
import { Settings } from "./settings.jsx";
import { Shipments } from "./shipments.jsx";

const pages = {
  Overview: [Dashboard, Overview],
  Shipments: [Inventory2, Shipments],
  Settings: [SettingsIcon, Settings],
};

function App() {
  const [page, setPage] = useState("Overview");
  const [rows, setRows] = useState(shipments);
  const [toast, notify] = useState(null);
  const Page = pages[page][1];
  return (
    <Box sx={{ display: "flex" }}>
      <CssBaseline />
      <AppBar sx={{ zIndex: "drawer" }}>
        <Toolbar>
          <Typography variant="h6" component="div" sx={{ flexGrow: 1 }}>
            Quayside Logistics
          </Typography>
          <IconButton color="inherit" onClick={() => notify("Call dispatch on extension 204")}>
            <HelpOutline />
          </IconButton>
          <IconButton color="inherit" onClick={() => notify("3 carrier updates today")}>
            <Badge badgeContent={3} color="error">
              <Notifications />
            </Badge>
          </IconButton>
        </Toolbar>
      </AppBar>
      <Drawer variant="permanent" sx={{ width: 180 }} slotProps={{ paper: { sx: { width: 180, zIndex: 1 } } }}>
        <Toolbar />
        <List>
          {Object.entries(pages).map(([name, [Icon]]) => (
            <ListItem key={name} disablePadding>
              <ListItemButton selected={name === page} onClick={() => setPage(name)}>
                <ListItemIcon>
                  <Icon />
                </ListItemIcon>
                <ListItemText primary={name} />
              </ListItemButton>
            </ListItem>
          ))}
        </List>
      </Drawer>
      <Box component="main" sx={{ flexGrow: 1, minWidth: 0, p: 3, mt: 8 }}>
        <Typography variant="h5" gutterBottom>
          {page}
        </Typography>
        <Page rows={rows} setRows={setRows} notify={notify} />
      </Box>
      {toast && (
        <Snackbar open anchorOrigin={{ vertical: "bottom", horizontal: "center" }}>
          <Alert onClose={() => notify(null)}>{toast}</Alert>
        </Snackbar>
      )}
    </Box>
  );
}

createRoot(document.getElementById("app")).render(
  <LocalizationProvider dateAdapter={AdapterDayjs}>
    <App />
  </LocalizationProvider>,
);
