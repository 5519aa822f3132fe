version: "3.1"
rules:
  - {rule: greet, steps: [{intent: greet}, {action: utter_greet}]}
  - {rule: cancel, steps: [{intent: cancel}, {action: utter_cancelled}]}
  - {rule: agree and cancel, steps: [{intent: affirm+cancel}, {action: utter_confirmed_cancelled}]}
  - {rule: order, steps: [{intent: order}, {action: utter_ordered}]}
  - {rule: questions, steps: [{intent: faq}, {action: utter_faq}]}
  - {rule: fall back, steps: [{intent: nlu_fallback}, {action: utter_rephrase}]}
  - {rule: start booking, steps: [{intent: book_train}, {action: ticket_form}, {active_loop: ticket_form}]}
  - rule: finish booking
    condition: [{active_loop: ticket_form}]
    steps:
      - action: ticket_form
      - active_loop: null
      - slot_was_set: [{requested_slot: null}]
      - action: utter_booked
