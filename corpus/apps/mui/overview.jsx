import { Phone, Star, StarBorder } from "@mui/icons-material";
import {
  Button,
  Card,
  CardActions,
  CardContent,
  CardHeader,
  Checkbox,
  Grid,
  IconButton,
  List,
  ListItem,
  ListItemIcon,
  ListItemText,
  Typography,
} from "@mui/material";
import { carriers } from "./data.js";

const tasks = ["Send customs papers to Bergen", "Confirm Friday's dock slots", "Renew cargo insurance"];

export function Overview({ rows, notify }) {
  const figures = {
    "Open shipments": rows.filter((row) => row.status !== "Delivered").length,
    Delayed: rows.filter((row) => row.status === "Delayed").length,
    "On-time rate": "91.4%",
    "Spend this month": "€18,240",
  };
  return (
    <Grid container spacing={2}>
      {Object.entries(figures).map(([name, figure]) => (
        <Grid key={name} size={3}>
          <Card>
            <CardContent>
              <Typography color="text.secondary">{name}</Typography>
              <Typography variant="h4" component="div">
                {figure}
              </Typography>
            </CardContent>
          </Card>
        </Grid>
      ))}
      {carriers.map((name, index) => (
        <Grid key={name} size={4}>
          <Card>
            <CardHeader
              title={name}
              subheader={["Rail", "Road", "Sea"][index]}
              action={<Checkbox icon={<StarBorder />} checkedIcon={<Star />} />}
            />
            <CardContent>
              <Typography color="text.secondary">Rate per kg</Typography>
              <Typography>{["€0.42", "€0.57", "€0.19"][index]}</Typography>
            </CardContent>
            <CardActions>
              <Button onClick={() => notify(`Quote requested from ${name}`)}>Request quote</Button>
              <Button onClick={() => notify(`Contract with ${name} renewed`)}>Renew</Button>
              <IconButton onClick={() => notify(`${name} will call you back`)}>
                <Phone />
              </IconButton>
            </CardActions>
          </Card>
        </Grid>
      ))}
      <Grid size={12}>
        <Card>
          <CardHeader title="To do" />
          <List dense>
            {tasks.map((task, index) => (
              <ListItem key={task}>
                <ListItemIcon>
                  <Checkbox />
                </ListItemIcon>
                <ListItemText primary={task} secondary={`Due ${18 + index * 3} March`} />
              </ListItem>
            ))}
          </List>
        </Card>
      </Grid>
    </Grid>
  );
}
