# Objects, sessions and recordings.

loans='type Query { loans(first: Int, after: String): Loans! loan(id: ID!): Loan mine: Loan }
type Mutation { renew(input: Renewal!): Renewed! } input Renewal { id: ID! note: String clientMutationId: String }
type Renewed { loan: Loan! clientMutationId: String } type Loan { id: ID! note: String }
type Loans { totalCount: Int! edges: [Edge!]! pageInfo: PageInfo! } type Edge { cursor: String! node: Loan! }
type PageInfo { endCursor: String hasNextPage: Boolean! }'
book='{"query": "query Book { book(id: 2) { title } }"}'

case_a_mutation_changes_an_object_wherever_it_turns_up() {
  project 'query Shelf { shelf { id title } } query Book { book(id: 2) { title } } mutation Retitle { retitle { id } }'
  echo 'type Mutation { retitle: Book! }' >>schema.graphql
  put contracts/stubs.yaml '- objects: { Book: [{ id: "1", title: Emma }, { id: "2", title: Draft }], Query: { shelf: [{ id: "1" }, { id: "2" }] } }
- { graphQL: { operations: Retitle }, response: { body: { fill: { retitle: { id: "2", title: Final } } } } }'
  passes verify --strict
  ask first "$book"; ask out '{"query": "mutation Retitle { retitle { id } }"}'; ask list '{"query": "query Shelf { shelf { title } }"}'
  echo 'curl -sS -m 5 -X POST "$CONTRACTS_URL/_admin/reset"' >>app.sh; ask again "$book"
  serving passes --generate; holds first Draft; holds list '[{"title":"Emma"},{"title":"Final"}]'; holds again Draft
}
case_objects_are_checked_where_they_are_written() {
  project; put contracts/objects.yaml '- objects:
    Book: [{ id: "1", titel: Emma }, { pages: many }]
    Boook: {}'
  fails verify; says 'objects.yaml:2:23: error: .*titel.*did you mean title'; says 'objects.yaml:2:47: error: .*many'; says 'objects.yaml:3:5: .*did you mean Book'
  ask out "$book"; serving fails --generate
  put contracts/objects.yaml '- objects: { Book: [1] }'; fails verify; says 'must be a mapping'
  put contracts/objects.yaml '- objects: { Book: { title: "{{variables.title}}" } }'; fails verify; says unknown-placeholder
  put contracts/objects.yaml '- { objects: {}, times: 1 }'; fails verify; says 'answer no request'
}
case_a_failed_mutation_changes_nothing_and_an_edit_replaces_what_was_kept() {
  project 'query Book { book(id: 2) { title } } mutation Good { retitle { id } } mutation Bad { retitle { id } }'
  echo 'type Mutation { retitle: Book! }' >>schema.graphql
  put contracts/stubs.yaml '- objects: { Book: { id: "2", title: Draft } }
- { graphQL: { operations: Good }, response: { body: { fill: { retitle: { id: "2", title: Kept } } } } }
- { graphQL: { operations: Bad }, response: { status: 500, body: { fill: { retitle: { id: "2", title: Never } } } } }'
  for name in Good Bad; do ask $name '{"query": "mutation '$name' { retitle { id } }"}'; done; ask kept "$book"
  echo 'sed -i s/Draft/Edited/ contracts/stubs.yaml; for _ in $(seq 200); do' >>app.sh; ask edited "$book"
  echo 'grep -q Edited edited && break; sleep 0.1; done' >>app.sh
  serving passes --generate; holds kept Kept; holds edited Edited
}
case_objects_feed_drift() {
  project; put contracts/objects.yaml '- objects: { Book: { id: "1", price: 1 } }'; passes lock
  swap schema.graphql 'price: Float' 'price: Int'; fails verify; says 'Book.price changed'
}
case_an_object_in_a_test_is_checked_without_running_it() {
  swift_app 'query Book { book(id: 1) { title } }'; put Tests/Books.swift 'import XCTest
let emma = StubObject("Book", ["id": id, "title": "Emma"])'
  passes verify --strict; swap Tests/Books.swift '"title"' '"titel"'; fails verify; says 'Books.swift:2:.*titel'
}
case_a_session_keeps_its_scenario_through_the_reset_of_another() {
  project; stub Book '{ fill: { book: { title: Emma } } }'; put request "$book"
  echo '- { graphQL: { operations: Book }, scenario: gone, response: { body: { json: { data: { book: null } } } } }' >>contracts/stubs.yaml
  put app.sh 'curl -sS -m 5 -X PUT "$CONTRACTS_URL/_session/a/_admin/scenario/gone"
for root in /_session/b ""; do curl -sS -m 5 -X POST "$CONTRACTS_URL$root/_admin/reset"; done
for name in a b; do curl -sS -m 5 "$CONTRACTS_URL/_session/$name/graphql" --json @request -o $name; done'
  serving passes; holds a '"book":null'; holds b Emma
  echo 'curl -sS -m 5 "$CONTRACTS_URL/_session/a/nothing"' >>app.sh; serving fails; says unmatched-request
}
case_a_generated_reply_does_not_hide_a_near_miss() {
  project; put contracts/stubs.yaml '{ graphQL: { operations: Book, headers: { X-Shop: a } }, response: { body: { fill: {} } } }'
  ask out "$book"; serving passes --generate; says 'warning: .*needs the header X-Shop.*generated reply'; serving fails --generate --strict
}
case_verify_reports_a_contract_that_another_file_hides() {
  project 'query Book($id: ID!) { book(id: $id) { title } }'
  put contracts/a.yaml '{ graphQL: { operations: Book, variables: { id: "2" } }, response: { body: { fill: {} } } }'
  put contracts/b.yaml '{ graphQL: { operations: Book, variables: { id: "1" } }, response: { body: { fill: {} } } }'
  passes verify --strict; swap contracts/a.yaml ', variables: { id: "2" }' ''
  fails verify --strict; says 'b.yaml:1:3: warning: .*unreachable-contract'; says 'a.yaml:1:3'
}
case_the_report_has_one_card_for_a_cause() {
  project; stub Book '{ json: { data: { book: { title: 1, pages: 1 } } } }'
  echo '- { graphQL: { operations: Book }, scenario: odd, response: { body: { json: { data: { book: { title: 1, pages: 1 } } } } } }' >>contracts/stubs.yaml
  fails verify --html out.html; holds out.html 'Errors <small>1<'; holds out.html 'in Book and Book (odd)'; ! grep -q '`' out.html || short 'a backtick'
}

# Made-up values.

case_the_facts_of_an_empty_page_agree_with_it() {
  put schema.graphql "$loans"; stub Loans '{ fill: { loans: { edges: [] } } }'
  ask out '{"query": "query Loans { loans { totalCount pageInfo { endCursor } } }"}'
  serving passes; holds out '{"totalCount":0,"pageInfo":{"endCursor":null}}'
}
case_a_made_up_id_is_the_same_under_an_alias() {
  put schema.graphql "$loans"; ask plain '{"query": "{ mine { id } }"}'; ask aliased '{"query": "{ own: mine { key: id } }"}'
  serving passes --generate; holds aliased "$(grep -o '"[0-9]*"' plain)"
}
case_a_made_up_page_has_what_was_asked_for_and_leads_to_an_end() {
  put schema.graphql "$loans"; ask first '{"query": "{ loans(first: 1) { totalCount edges { __typename } pageInfo { hasNextPage } } }"}'
  ask next '{"query": "{ loans(first: 1, after: \"1\") { pageInfo { hasNextPage } } }"}'
  serving passes --generate; holds first '{"totalCount":2,"edges":[{"__typename":"Edge"}],"pageInfo":{"hasNextPage":true}}'; holds next false
}
case_a_made_up_payload_echoes_its_input_and_the_object_keeps_it() {
  put schema.graphql "$loans"
  for note in soon late; do
    ask out '{"query": "mutation { renew(input: { id: 4, note: \"'$note'\", clientMutationId: \"m\" }) { clientMutationId loan { id note } } }"}' ; mv out.request $note.request
    sed -i "s/@out.request/@$note.request/" app.sh
  done
  ask later '{"query": "{ loan(id: 4) { note } }"}'
  serving passes --generate; holds out '{"clientMutationId":"m","loan":{"id":"4","note":"late"}}'; holds later late
}
case_well_known_scalars_have_their_forms() {
  put schema.graphql 'scalar smallint scalar bigint scalar timestamp scalar AWSIPAddress scalar LocalTime scalar ObjectID
"Our big integers are output as strings." scalar BigInt
type Query { a: smallint b: bigint c: timestamp d: AWSIPAddress e: LocalTime f: BigInt g: ObjectID }'
  ask out '{"query": "{ a b c d e f g }"}'; serving passes --generate
  holds out '"a":1,"b":1,"c":"2025-01-31T09:30:00","d":"192.0.2.1","e":"09:30:00","f":"1"'; grep -qE '"g":"[0-9a-f]{24}"' out || short "$(<out)"
}

# Recording.

case_the_app_gets_each_cookie_of_the_real_server() {
  project; upstream <<'PY'
def answer(body, headers):
    cookies = ["a=1; Expires=Fri, 01 Jan 2100 00:00:00 GMT; Domain=example.invalid; Secure", "b=2; Path=/api"]
    return {"data": {"book": {"title": " ".join(sorted(headers.get("Cookie", "").split("; ")))}}}, [("Set-Cookie", one) for one in cookies]
PY
  ask first "$book" '-c jar'; ask out "$book" '-b jar'; serving passes --record "$backend"; holds out 'a=1 b=2'
}
case_a_recording_is_replaced_until_someone_edits_it() {
  project; upstream <<'PY'
count = [0]
def answer(body, headers):
    count[0] += 1
    return {"data": {"book": {"title": f"Take {count[0]}"}}}, []
PY
  ask out "$book"; echo 'sleep 1' >>app.sh; ask later "$book"
  serving passes --record "$backend"; serving passes --record "$backend"; holds later 'Take 4'
  serving passes; holds out 'Take 3'; holds later 'Take 4'
  sed -i 's/Take 4/Mine/' contracts/recorded/*; serving passes --record "$backend"; holds later Mine; passes verify --strict
}
case_a_recording_of_another_text_is_checked_as_it_was_sent() {
  project; put real/contracts/stubs.yaml '{ graphQL: { operations: Book }, response: { body: { fill: {} } } }'
  post '{"query": "query Book { book(id: 1) { title } }"}'; record; passes verify --strict
  rm app.sh; post '{"query": "query Book { book(id: 1) { title pages } }"}'; serving fails; says 'is exact, and the request selects more'
}
case_a_recording_takes_no_input_with_further_keys() {
  put schema.graphql 'type Query { count(by: Filter): Int } input Filter { a: Int b: Int }'
  upstream <<<'def answer(body, headers): return {"data": {"count": sum(body["variables"]["by"].values())}}, []'
  query='"query": "query Count($by: Filter) { count(by: $by) }"'
  ask both "{$query, \"variables\": {\"by\": {\"a\": 1, \"b\": 2}}}"; ask one "{$query, \"variables\": {\"by\": {\"a\": 1}}}"
  serving passes --record "$backend"; serving passes; holds both 3; holds one 1
}
case_a_reply_that_does_not_fit_spoils_no_other() {
  project; upstream <<'PY'
titles = ["Early", 7, "Late"]
def answer(body, headers): return {"data": {"book": {"title": titles.pop(0)}}}, []
PY
  for name in a b c; do ask $name "$book"; done
  serving fails --record "$backend"; passes verify; serving passes; holds a Early; holds c Late
}
case_a_filled_reply_with_a_placeholder_needs_no_known_operation() {
  put schema.graphql "$schema"; stub Book '{ fill: { book: { title: "{{variables.title}}" } } }'; passes verify
  swap contracts/stubs.yaml 'title: ' 'pages: a, title: '; fails verify; says wrong-type
}
case_a_made_up_connection_is_no_longer_than_its_limit() {
  put schema.graphql 'type Query { books(limit: Int): Books! } type Books { nodes: [Book!]!, pageInfo: Page! } type Book { pages: Int } type Page { hasNextPage: Boolean! }'
  ask a '{"query": "{ books(limit: 1) { nodes { pages } } }"}'; serving passes --generate; holds a '"nodes":[{"pages":1}]'
}
