- { graphQL: { operations: Boko }, response: { status: 500 } }
- { graphQL: { query: "{ book { pages } }" }, response: { status: 500 } }
- { name: first, graphQL: { operations: Book }, response: { body: { json: '{"data":{"book":null,}}' } } }
- { name: second, graphQL: { operations: Book }, response: { body: { json: '{"data"' } } }
- { name: spare, scenario: a, graphQL: { operations: Book, variables: { ids: 1 } }, response: { status: 500 } }
- { name: misfit, scenario: b, graphQL: { operations: Book, variables: { id: true } }, response: { status: 500 } }
- { name: script, http: { api: get /script }, javascriptFile: a.js }
- { name: section, http: { api: get /list }, response: { body: { text: "{{#items}}a{{/items}}" } } }
- name: unheard
  scenario: c
  graphQL: { query: "query Unheard { count }", headers: { Content-Type: application/graphql } }
  response: { status: 500 }
