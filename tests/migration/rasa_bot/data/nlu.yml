version: "3.1"
nlu:
- intent: greet
  examples: |
    - hello
    - hi there
    - good morning
- intent: book_train
  examples: |
    - I need a ticket to [Leeds]{"entity": "city", "role": "destination"}
    - book a train to [York]{"entity": "city", "role": "destination"} on [Monday](day)
    - a ticket from [York]{"entity": "city", "role": "origin"} to [Bath]{"entity": "city", "role": "destination"}
    - book a train from [Leeds]{"entity": "city", "role": "origin"}
    - I want to travel on [Friday](day)
- intent: inform
  examples: |
    - from [Bath]{"entity": "city", "role": "origin"}
    - from [Leeds]{"entity": "city", "role": "origin"} please
    - to [York]{"entity": "city", "role": "destination"}
    - on [Tuesday](day)
    - [Sunday](day)
- intent: cancel
  examples: |
    - cancel my booking
    - please call off the trip
- intent: affirm
  examples: |
    - yes
    - that's right
- intent: affirm+cancel
  examples: |
    - yes, cancel it
- intent: order
  examples: |
    - a [small]{"entity": "size", "group": "1"} [tea]{"entity": "drink", "group": "1"} and a [large]{"entity": "size", "group": "2"} [coffee]{"entity": "drink", "group": "2"}
    - bring me a [large]{"entity": "size", "group": "1"} [juice]{"entity": "drink", "group": "1"} and a [small]{"entity": "size", "group": "2"} [cola]{"entity": "drink", "group": "2"}
    - bring me a [small]{"entity": "size", "group": "1"} [coffee]{"entity": "drink", "group": "1"}
- intent: faq/bikes
  examples: |
    - can I take my bicycle
    - are bikes allowed
- intent: faq/wifi
  examples: |
    - is there wifi on board
    - do you have internet
- intent: nlu_fallback
  examples: |
    - what is the capital of Peru
    - tell me a joke
- synonym: Birmingham
  examples: |
    - Brum
- lookup: city
  examples: |
    - Birmingham
    - Oxford
