version: "3.1"
intents: [greet, book_train, inform, cancel, faq, order, affirm+cancel, affirm]
entities:
  - city:
      roles: [origin, destination]
  - drink:
      groups: ["1", "2"]
  - size:
      groups: ["1", "2"]
  - day
slots:
  origin: {type: text, influence_conversation: false, mappings: [{type: from_entity, entity: city, role: origin}]}
  destination: {type: text, influence_conversation: false, mappings: [{type: from_entity, entity: city, role: destination}]}
  day: {type: text, influence_conversation: false, mappings: [{type: from_entity, entity: day}]}
  second_drink: {type: text, influence_conversation: false, mappings: [{type: from_entity, entity: drink, group: "2"}]}
  second_size: {type: text, influence_conversation: false, mappings: [{type: from_entity, entity: size, group: "2"}]}
forms:
  ticket_form:
    required_slots: [origin, destination, day]
responses:
  utter_greet: [{text: "Hello."}]
  utter_ask_origin: [{text: "From where?"}]
  utter_ask_destination: [{text: "Where to?"}]
  utter_ask_day: [{text: "Which day?"}]
  utter_booked: [{text: "Booked from {origin} to {destination} on {day}."}]
  utter_cancelled: [{text: "Cancelled."}]
  utter_confirmed_cancelled: [{text: "As you say: cancelled."}]
  utter_ordered: [{text: "The second is a {second_size} {second_drink}."}]
  utter_rephrase: [{text: "Sorry, I only know about trains."}]
  utter_faq/bikes: [{text: "Bicycles go free."}]
  utter_faq/wifi: [{text: "Every train has wifi."}]
