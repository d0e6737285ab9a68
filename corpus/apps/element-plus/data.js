export const carriers = [
  { name: "Northway", mode: "Road", onTime: 96, rate: "€1.20", phone: "555-0141", active: true },
  { name: "Bluefin", mode: "Sea", onTime: 81, rate: "€0.45", phone: "555-0172", active: true },
  { name: "Kestrel", mode: "Air", onTime: 92, rate: "€4.80", phone: "555-0118", active: false },
];

export const shipments = [
  ["SH-2041", "Alder Foods", "Porto", "Northway", "In transit", 420, "2024-05-09", "€504"],
  ["SH-2042", "Brightloom", "Gdansk", "Bluefin", "Booked", 1800, "2024-05-21", "€810"],
  ["SH-2043", "Copper & Pine", "Lyon", "Kestrel", "Delayed", 35, "2024-05-08", "€168"],
  ["SH-2044", "Dunmore Tiles", "Graz", "Northway", "Booked", 960, "2024-05-14", "€1,152"],
  ["SH-2045", "Elm Street Books", "Turku", "Bluefin", "Delivered", 240, "2024-05-02", "€108"],
  ["SH-2046", "Fjord Outdoor", "Bergen", "Kestrel", "In transit", 60, "2024-05-07", "€288"],
  ["SH-2047", "Gala Ceramics", "Bilbao", "Northway", "Delivered", 510, "2024-05-03", "€612"],
  ["SH-2048", "Hollis Optics", "Ghent", "Kestrel", "Booked", 15, "2024-05-16", "€72"],
  ["SH-2049", "Ibis Paper", "Split", "Bluefin", "Delayed", 2200, "2024-05-19", "€990"],
  ["SH-2050", "Juniper Tea", "Cork", "Northway", "Booked", 130, "2024-05-13", "€156"],
  ["SH-2051", "Kiln Works", "Brno", "Northway", "Booked", 700, "2024-05-22", "€840"],
].map(([id, customer, city, carrier, status, weight, due, cost]) => {
  return { id, customer, city, carrier, status, weight, due, cost, tags: ["Fragile", "Insured"], note: "" };
});
