CREATE TABLE authors (id INT PRIMARY KEY AUTO_INCREMENT, name VARCHAR(80) NOT NULL);
CREATE TABLE books (
  id INT PRIMARY KEY AUTO_INCREMENT,
  title VARCHAR(120) NOT NULL,
  author_id INT NOT NULL REFERENCES authors (id),
  price DECIMAL(6, 2) NOT NULL,
  stock INT NOT NULL
);
CREATE TABLE customers (
  id INT PRIMARY KEY AUTO_INCREMENT,
  name VARCHAR(80) NOT NULL,
  email VARCHAR(190) NOT NULL,
  city VARCHAR(60) DEFAULT 'Leeds',
  joined DATE
);
CREATE TABLE orders (
  id INT PRIMARY KEY AUTO_INCREMENT,
  customer_id INT NOT NULL REFERENCES customers (id),
  placed DATE NOT NULL DEFAULT '2024-05-14',
  status ENUM ('open', 'paid', 'shipped') NOT NULL,
  note VARCHAR(30)
);
INSERT INTO authors (name) VALUES ('Edda Varga'), ('Noor Haddad'), ('Piet Claes');
INSERT INTO books (title, author_id, price, stock) VALUES
  ('The Glass Orchard', 1, 14.50, 12), ('Salt Roads North', 2, 9.99, 40), ('A Winter Ledger', 1, 21.00, 7),
  ('Paper Harbours', 3, 17.25, 0), ('Notes on Moss', 2, 11.80, 26), ('Last Tram Home', 3, 8.40, 19);
INSERT INTO customers (name, email, city, joined) VALUES
  ('Ada Finch', 'ada@mail.example', 'York', '2023-02-11'), ('Bram Okoye', 'bram@mail.example', 'Leeds', '2023-06-30'),
  ('Cleo Marsh', 'cleo@mail.example', 'Hull', '2024-01-08'), ('Dev Rao', 'dev@mail.example', 'Leeds', '2024-03-19');
INSERT INTO orders (customer_id, placed, status) VALUES (1, '2024-04-02', 'shipped'), (3, '2024-05-10', 'open');
