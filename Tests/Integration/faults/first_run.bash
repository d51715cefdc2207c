# From `init` to a green gate, and what may waive something that wasn't checked.

# follow runs the command that the last output ended with.
follow() { local line; line=$(tail -1 "$log"); [[ $line == *'contracts verify '* ]] || short "no command in: $line"; eval "passes ${line#*contracts }"; }
app() { put schema.graphql "$schema"; put Sources/API.swift 'let book = "query Book { book(id: 1) { title } }"'; }
apollo() { put apollo-codegen-config.json "{\"input\": {\"schemaSearchPaths\": [\"schema.graphql\"], \"operationSearchPaths\": [\"Graph/**/*.graphql\", \"$1\"]}}"; }

case_an_imperfect_app_is_green_after_one_more_command() {
  app; put Sources/More.swift $'var text = "query Shelf($first: Int"\nlet old = "query Old { book(id: 1) { isbn } }"\nlet part = "query Part { book(id: 1) { \\(fields) } }"'
  put Tests/novel.json '{"data": {"novel": {"title": "Emma"}}}'; put Tests/book.json '{"data": {"book": {"title": 7}}}'
  passes init; fails verify; follow; passes verify; passes lock; passes coverage
  swap schema.graphql 'title: String!' 'title: String'; fails verify; omits 'To accept'; put schema.graphql "$schema"
  swap Tests/novel.json Emma Persuasion; fails verify; says unpaired-reply; swap Tests/novel.json Persuasion Emma
  swap Sources/More.swift 'first: Int' 'last: Int'; fails verify; says unread-source; omits 'To accept'
}
case_the_offered_command_repeats_the_runs_choices() {
  project; stub Book '{ json: { data: { book: 7 } } }'; mv schema.graphql 'my api.graphql'; put 'ios app.yml' 'baseline: known.json'
  fails verify --config 'ios app.yml' --schema 'my api.graphql' --header 'X-Key: made-up-words-2'; omits made-up-words
  follow; passes verify --config 'ios app.yml' --schema 'my api.graphql'
}
case_a_literal_that_projects_share_is_excused_in_each() {
  app; cp schema.graphql other.graphql; put Sources/More.swift 'var text = "query Shelf($first: Int"'
  put .contracts.yml '{ sources: [Sources], baseline: known.json, projects: { a: { schema: schema.graphql }, b: { schema: other.graphql } } }'
  fails verify; follow; passes verify; passes verify --project b
}
case_a_file_that_cannot_be_read_is_never_excused() {
  app; put Sources/Cut.swift $'let text = """\nquery A { shelf { id } }'; passes init
  fails verify --write-baseline contracts/baseline.json; says '"!Sources/Cut.swift"'
  put .contracts.yml 'sources: [Sources, "!Sources/Cut.swift"]'; passes verify
}
case_an_earlier_releases_warnings_are_covered_as_errors() {
  swift_app 'query Book { book(id: 1) { title } }'
  put contracts/a.yaml '- { name: a, graphQL: { operations: Book }, response: { status: 200 } }
- { name: b, graphQL: { operations: Book }, scenario: b, response: { status: 200 } }
- { name: c, graphQL: { operations: Late }, response: { body: { json: { data: { book: { id: a } } } } } }'
  put contracts/late.graphql 'query Late { book(id: 1) { id ... @defer { title } } }'
  put known.json '{"version": 1, "findings": [
{"file":"contracts/a.yaml","case":"a","code":"unchecked-body","subject":"","count":1},
{"file":"contracts/a.yaml","case":"c","code":"missing-field","subject":"data.book.title (warning)","count":1},
{"file":"contracts/a.yaml","case":"b","code":"unchecked-body","subject":" (error)","count":1}]}'
  fails verify; passes verify --baseline known.json
}
case_each_message_gives_what_waives_it() {
  project; put .contracts.yml '{ fixtures: [Tests], sources: [Sources] }'; put Tests/a.json '{"data": {"novel": null}}'; put Tests/b.json '{}'
  put Sources/API.swift 'var text = "query Shelf($first: Int"'; put contracts/a.yaml '{ graphQL: { operations: Book }, response: { status: 200 } }'
  fails verify; says 'add "!Tests/a.json" to .fixtures.'; says '// contracts: unchecked REASON'; says 'add .unchecked: REASON. to the contract'
  swap .contracts.yml '[Tests]' '[Tests, "!Tests/a.json"]'; swap Sources/API.swift var $'// contracts: unchecked built in parts\nvar'
  swap contracts/a.yaml response 'unchecked: an empty reply, response'; passes verify --strict
}
case_unchecked_waives_a_script_that_cannot_be_run() {
  project; put contracts/a.yaml '{ graphQL: { operations: Book }, javascriptFile: gone.js }'; fails verify; says unsupported-feature
  swap contracts/a.yaml javascriptFile 'unchecked: made by the build, javascriptFile'; passes verify --strict
}
case_a_stub_whose_operation_cannot_be_read_is_not_checked() {
  swift_app 'query Book { book(id: 1) { title } }'; put Sources/More.swift 'var text = "query Shelf($first: Int"'
  passes verify --write-baseline known.json; stub Shelf '{ json: { data: { shelf: 7 } } }'; fails verify --baseline known.json; says unchecked-body
  swap known.json '"findings": [' '"findings": [{"file":"contracts/stubs.yaml","case":"Shelf","code":"unknown-operation","subject":"Shelf (warning)","count":1},'
  passes verify --baseline known.json
}
case_a_contract_in_json_is_checked_once_it_is_included() {
  project; put contracts/a.json '{"graphQL": {"operations": "Book"}, "response": {"body": {"fill": {}}}}'
  fails verify; put contracts/all.yaml '[a.json]'; passes verify --strict; says '1 contract'
}
case_operations_in_the_schemas_folder_are_no_pass() {
  put schema/main.graphql "$schema"; put schema/app.graphql 'query Book { book(id: 1) { gone } }'; stub Book '{ json: { data: { book: null } } }'
  fails verify; says app.graphql
}
case_a_server_refuses_an_old_copy_of_the_schema() {
  put schema/main.graphql "${schema/ pages: Int/}"; put schema/old.graphql "$schema"; stub Book '{ fill: {} }'
  stops serve --port 0 -- true; says conflicting-schemas
}
case_two_operations_of_one_name_warn_once_a_stub_names_them() {
  swift_app 'query Book { book(id: 1) { title } }'; put Sources/More.swift 'let long = "query Book { book(id: 1) { title pages } }"'
  stub Book '{ fill: {} }'; passes verify; says duplicate-operation-name; fails verify --strict Sources
}
case_a_reply_is_named_after_its_operation_in_many_ways() {
  project 'query BookPageQuery { book(id: 1) { title pages } } query BookRow { book(id: 1) { title } }'
  put .contracts.yml '{ fixtures: [Tests], sources: [Tests] }'; put Tests/Empty.swift 'import XCTest'
  for name in book_page BookPageResponse BookPageQuery.success BookPage-2; do
    put "Tests/$name.json" '{"data": {"book": {"title": "Emma"}}}'; fails verify; mv "Tests/$name.json" Tests/book.json; passes verify
  done
  put Tests/ATests.swift 'let bookPageReply = #"{"data": {"book": {"title": "Emma"}}}"#'; fails verify; says missing-field
}
case_a_reply_with_a_typename_is_never_taken_for_rest() {
  project; put .contracts.yml 'fixtures: [Tests]'; put Tests/a.json '{"data": {"novel": {"__typename": "Book"}}, "took": 3}'
  fails verify; says unpaired-reply
}

case_init_leaves_out_json_that_is_plainly_not_graphql() {
  app; put Tests/book.json '{"data": {"book": {"title": "Emma"}}}'; put Tests/users.json '{"data": [{"id": 1}]}'
  put 'Tests/a{b}.json' '{"errors": [{"status": "404"}]}'; put Tests/lint.json '{ /* none */ }'; put Tests/article.json '{"data": {"type": "a", "attributes": {}}}'
  for n in $(seq 12); do put "Tests/REST/$n.json" '{"id": 1}'; done
  passes init; says '^  Tests/users.json'; says '^  Tests/REST$'; passes verify --strict; says '0 skipped'
  put Tests/new.json '{"data": {"book": {"title": 7}}}'; fails verify
}
case_init_never_replaces_a_lock() {
  app; passes init; swap schema.graphql 'title: String!' 'title: String'; passes init; fails verify; says breaking-change
}
case_the_starter_is_locked() {
  passes init; passes verify --strict; swap schema/schema.graphql 'title: String!' 'title: String'; fails verify
}
case_init_checks_what_apollo_does_not_leave_out() {
  put schema.graphql "$schema"; put Graph/Book.graphql 'query Book { book(id: 1) { title } }'; put Graph/Draft/Next.graphql 'query Next { next }'
  for pattern in '!Graph/Draft/Next.graphql' '!Graph/Draft/*' '!**/Draft' '!Graph/Draft/**' '!**/Dra*'; do
    rm -rf .contracts.yml contracts; apollo "$pattern"; passes init; fails verify; says Next
  done
  for pattern in '!**/Next.graphql' '!**/Draft/*' '!Graph/**/Ne*'; do
    rm -rf .contracts.yml contracts; apollo "$pattern"; passes init; passes verify
  done
}
case_init_keeps_introspection_with_its_extension() {
  put Graph/schema.json '{"__schema": {"queryType": {"name": "Query"}, "types": [
    {"kind": "OBJECT", "name": "Query", "interfaces": [], "fields": [{"name": "a", "args": [], "type": {"kind": "SCALAR", "name": "Int"}}]}]}}'
  put Graph/local.graphqls 'extend type Query { b: Int }'; put Graph/Q.graphql 'query Q { a b }'; passes init; passes verify
}
case_init_gives_each_service_its_own_extension() {
  for name in shop admin; do
    put "$name/schema.graphqls" "type Query { me: Int $name: Int }"; put "$name/local.graphqls" "extend type Query { ${name}Local: Int }"
    put "$name/Q.graphql" "query Q$name { $name ${name}Local }"
  done
  passes init; says '2 projects'; passes verify
}
case_a_server_fails_only_on_what_the_baseline_lacks() {
  project; put .contracts.yml 'baseline: known.json'; stub Book '{ json: { data: { book: { title: null, pages: 1 } } } }'
  post '{"query": "query Book { book(id: 1) { title pages } }"}'; serving fails
  passes verify --write-baseline known.json; serving passes; omits null-value; passes fix
  swap contracts/stubs.yaml 'pages: 1' 'pages: many'; serving fails; fails fix
}
case_an_operation_in_a_schemas_file_is_no_pass() {
  app; put Graph/local.graphql 'extend type Book { liked: Boolean } query Liked { book(id: 1) { liked nope } }'
  passes init; fails verify; says 'local.graphql is read as a schema'; follow; swap Graph/local.graphql nope id; fails verify
}
case_a_fixture_that_is_named_after_an_operation_is_never_skipped() {
  project 'query BookPage { item: book(id: 1) { title } } query Shelf { shelf { id } }'; put .contracts.yml 'fixtures: [Tests]'
  for body in '{"data": {"book": {"title": "a"}}}' '{"data": {"shelf": []}}' '{"novel": {"title": "a"}}' '{"data": {"novel": null}, "status": 200}' '{}' '[]'; do
    put Tests/BookPage.json "$body"; fails verify
  done
  put Tests/BookPage.json '{"data": {"item": null}}'; put Tests/shelf.json '{"width": 3}'; passes verify
  put contracts/app.graphql 'query BookPage { item: book(id: 1) { title } } query Shelf { all: shelf { id } }'
  put Tests/shelf.json '{"shelf": [{"id": "1"}]}'; fails verify
}
case_leaving_out_a_patterns_only_file_is_the_users_word() {
  project; put Tests/a.json '{"data": {"novel": null}}'; put .contracts.yml 'fixtures: ["Tests/*.json", "!Tests/a.json"]'; passes verify
}
case_a_baseline_in_conflict_is_written_again() {
  project 'query Old { book(id: 1) { isbn } }'; put .contracts.yml 'baseline: known.json'; passes verify --write-baseline known.json
  swap known.json '"findings": [' $'"findings": [\n<<<<<<< HEAD\n=======\n>>>>>>> other'; stops verify; says merge-conflict
  passes verify --write-baseline known.json; passes verify; passes lock
  put contracts/more.graphql 'query New { book(id: 1) { isbn } }'; fails lock
}
case_an_apps_first_file_of_operations_is_checked_with_no_new_init() {
  put schema.graphqls "$schema"; put Sources/API.swift 'let query = "query Book { book(id: 1) { id } }"'
  passes init; passes verify --strict
  put Pods/Other/a.graphql 'query Theirs { nope }'; passes verify
  put Graph/New.gql 'query New { nope }'; fails verify; says 'New.gql.*undefined-field'
}
case_writing_a_baseline_again_lists_what_it_newly_accepts() {
  project; stub Book '{ json: { data: { book: { title: 1, pages: 1 } } } }'
  passes verify --write-baseline b.json; omits 'This accepts'
  swap contracts/stubs.yaml 'title: 1, pages: 1' 'title: a, pages: b'
  passes verify --write-baseline b.json; says "This accepts 1 error that b.json didn't"; says 'stubs.yaml:1: .*pages'
  passes verify --write-baseline b.json; omits 'This accepts'
  echo '>>>>>>> theirs' >>b.json; passes verify --write-baseline b.json; says 'This accepts 1 error'
}
case_a_baseline_of_another_suite_keeps_the_projects_entries() {
  project; stub Book '{ json: { data: { book: { title: 1, pages: 1 } } } }'; passes verify --write-baseline b.json
  put other/a.yaml '{ http: { api: get /a }, response: { status: 200 } }'
  passes verify other --write-baseline b.json; passes verify --baseline b.json
}
