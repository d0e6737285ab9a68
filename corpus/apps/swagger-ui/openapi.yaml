openapi: 3.0.3
info:
  title: Harbour Bikes API
  version: 2.4.1
  description: Find a station, hire a bicycle and bring it back. Each key may make 600 requests an hour.
  termsOfService: https://bikes.example/terms
  contact: { name: Partner desk, email: partners@bikes.example }
  license: { name: MIT, url: "https://bikes.example/licence" }
externalDocs: { description: Getting started guide, url: "https://bikes.example/guide" }
servers:
  - { url: /v2, description: Production }
  - { url: /sandbox, description: Sandbox }
tags:
  - { name: stations, description: Places to pick up and return }
  - name: bikes
    description: The fleet and its condition
    externalDocs: { description: Find out more, url: "https://bikes.example/fleet" }
  - name: rentals
    description: Trips in progress
    externalDocs: { description: Find out more, url: "https://bikes.example/trips" }
paths:
  /stations:
    get:
      tags: [stations]
      operationId: listStations
      summary: List all stations
      responses: { 200: { description: Every station } }
    post:
      tags: [stations]
      operationId: addStation
      summary: Open a new station
      security: &staff [{ staffLogin: [] }]
      requestBody:
        content: &station { application/json: { schema: { $ref: "#/components/schemas/Station" } } }
      responses: { 201: { description: Station opened } }
  /stations/{stationId}:
    get:
      tags: [stations]
      operationId: getStation
      summary: Look up one station
      parameters:
        - { name: stationId, in: path, required: true, description: Number on the sign, schema: { type: integer } }
      responses:
        200: { description: The station was found, content: *station }
        404:
          description: No such station
          content: &problem { application/json: { schema: { $ref: "#/components/schemas/Problem" } } }
  /bikes:
    get:
      tags: [bikes]
      operationId: listBikes
      summary: Search the fleet
      parameters:
        - name: status
          in: query
          description: Only bikes in this state
          schema: &status { type: string, enum: [docked, rented, repair] }
        - { name: limit, in: query, description: Largest number of results, schema: { type: integer, default: 20 } }
        - { name: X-Trace, in: header, description: Your own reference, schema: { type: string } }
      responses:
        200:
          description: Matching bikes
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Bike" } } } }
        429: { description: Too many requests }
  /bikes/{bikeId}:
    parameters:
      - { name: bikeId, in: path, required: true, description: Number on the frame, schema: { type: integer } }
    put:
      tags: [bikes]
      operationId: updateBike
      summary: Update a bike
      security: *staff
      parameters:
        - { name: reason, in: query, required: true, description: Why it changed, schema: { type: string } }
        - { name: notify, in: query, description: Tell the workshop, schema: { type: boolean } }
      requestBody:
        required: true
        content: &bike { application/json: { schema: { $ref: "#/components/schemas/Bike" } } }
      responses:
        200: { description: Bike saved, content: *bike }
        400: { description: Invalid details }
    delete:
      tags: [bikes]
      operationId: retireBike
      summary: Retire a bike
      security: *staff
      responses: { 200: { description: Bike retired } }
  /rentals:
    get:
      tags: [rentals]
      operationId: listRentals
      summary: List open rentals
      deprecated: true
      responses: { 200: { description: Open rentals } }
    post:
      tags: [rentals]
      operationId: startRental
      summary: Start a rental
      security: &partner [{ partnerKey: [] }]
      requestBody: { content: { application/json: { schema: { $ref: "#/components/schemas/Rental" } } } }
      responses: { 201: { description: Rental started } }
  /rentals/{rentalId}:
    delete:
      tags: [rentals]
      operationId: endRental
      summary: End a rental
      security: *partner
      parameters:
        - { name: rentalId, in: path, required: true, description: Number on the receipt, schema: { type: integer } }
      responses:
        200: { description: Rental ended }
        404: { description: No such rental, content: *problem }
components:
  securitySchemes:
    partnerKey: { type: apiKey, in: header, name: X-Partner-Key }
    staffLogin: { type: http, scheme: basic }
    riderToken: { type: http, scheme: bearer }
  schemas:
    Station:
      type: object
      required: [name]
      properties:
        id: { type: integer, example: 1 }
        name: { type: string, example: Mill Quay }
        docks: { type: integer, example: 18 }
    Bike:
      type: object
      properties:
        model: { type: string, example: Heron }
        status: *status
        battery: { type: number, example: 75 }
    Rental:
      type: object
      required: [bikeId]
      properties:
        bikeId: { type: integer, example: 8 }
        rider: { type: string, example: Ines Varga }
        startedAt: { type: string, format: date-time, example: "2024-05-06T08:15:00Z" }
    Problem:
      type: object
      properties:
        message: { type: string, example: Not found }
