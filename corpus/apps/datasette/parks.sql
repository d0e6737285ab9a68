create table districts (id integer primary key, name text, warden text, area_ha real, budget integer);
insert into districts (name, warden, area_ha, budget) values
  ('Harbourside', 'Ines Duarte', 84.5, 42000),
  ('Old Town', 'Callum Reid', 51.2, 36500),
  ('Millfield', 'Yuki Tanabe', 132.8, 58000);

create table trees (
  id integer primary key, street text, species text, district_id integer references districts (id),
  height_m real, planted integer, condition text
);
insert into trees (street, species, district_id, height_m, planted, condition) values
  ('Anchor Lane', 'Oak', 1, 21.5, 1952, 'Good'),
  ('Baker Row', 'Lime', 2, 14.2, 1988, 'Fair'),
  ('Canal Walk', 'Willow', 3, 11.8, 1995, 'Poor'),
  ('Dock Road', 'Birch', 1, 7.4, 2012, 'Good'),
  ('Exchange Square', 'Oak', 2, 24.9, 1921, 'Fair'),
  ('Foundry Street', 'Maple', 3, 9.6, 2004, 'Good'),
  ('Granary Close', 'Birch', 3, 12.1, 1999, 'Good'),
  ('High Street', 'Lime', 2, 17.3, 1974, 'Good'),
  ('Island View', 'Willow', 1, 6.2, 2016, 'Fair'),
  ('Jubilee Avenue', 'Maple', 3, 13.7, 1991, 'Poor'),
  ('Kiln Yard', 'Oak', 3, 18.4, 1966, 'Good'),
  ('Lighthouse Way', 'Birch', 1, 10.5, 2001, 'Fair'),
  ('Market Place', 'Lime', 2, 15.9, 1980, 'Good'),
  ('Nursery Road', 'Maple', 3, 4.3, 2020, 'Good');
create virtual table trees_fts using fts5 (street, species, content="trees");
insert into trees_fts (trees_fts) values ('rebuild');

create table inspections (
  id integer primary key, tree_id integer references trees (id), inspected text, inspector text, outcome text,
  cost integer
);
insert into inspections (tree_id, inspected, inspector, outcome, cost) values
  (3, '2024-02-06', 'Noor Haddad', 'Crown reduced', 640),
  (5, '2024-03-19', 'Peter Lund', 'No action', 0),
  (10, '2024-04-11', 'Noor Haddad', 'Fungus treated', 215),
  (1, '2024-05-27', 'Greta Sims', 'Deadwood removed', 380),
  (8, '2024-07-02', 'Peter Lund', 'Roots trimmed', 910),
  (12, '2024-08-15', 'Noor Haddad', 'Stake replaced', 45),
  (2, '2024-09-23', 'Greta Sims', 'No action', 0),
  (7, '2024-11-04', 'Noor Haddad', 'Storm damage cleared', 1270);

create table work_crews (
  id integer primary key, name text, district_id integer references districts (id), size integer
);
insert into work_crews (name, district_id, size) values ('Climbers', 2, 4), ('Planters', 3, 6);

create view trees_at_risk as select street, species from trees where condition = 'Poor';
