recipe: default.v1
assistant_id: trains
language: en
pipeline: []
policies:
  - name: RulePolicy
