export const carriers = ["Nordline", "BlueAxle", "Keel & Co"];
export const customers = [
  "Arbor Foods",
  "Brightwell Labs",
  "Cobalt Tools",
  "Dune Textiles",
  "Elm Paper",
  "Fjord Marine",
  "Gable Homes",
  "Halo Optics",
];
export const statusColors = { Booked: "default", "In transit": "info", Delayed: "warning", Delivered: "success" };
export const shipments = [
  ["Lyon", 420, "In transit"],
  ["Gdansk", 85, "Booked"],
  ["Porto", 1260, "Delayed"],
  ["Milan", 310, "Delivered"],
  ["Ghent", 940, "In transit"],
  ["Bergen", 2150, "Delayed"],
  ["Graz", 675, "Booked"],
  ["Brno", 38, "Booked"],
].map(([destination, weight, status], index) => ({
  id: `SH-${1041 + index}`,
  customer: customers[index],
  carrier: carriers[index % 3],
  pickup: `2025-03-${10 + index}`,
  destination,
  weight,
  status,
}));
