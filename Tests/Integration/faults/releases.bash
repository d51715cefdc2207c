# Shipped releases.

case_diff_takes_the_locks_of_several_releases() {
  project 'query Book { book(id: 1) { pages } }'; passes lock; mkdir locks; mv contracts/schema.lock locks/ios-1.lock
  project 'query Book { book(id: 1) { title } }'; passes lock; mv contracts/schema.lock locks/ios-2.lock
  swap schema.graphql 'pages: Int' 'pageCount: Int'
  fails diff locks/ios-1.lock locks/ios-2.lock schema.graphql; says 'ios-1'; says Book.pages
}
case_diff_of_a_lock_names_the_operations_that_break() {
  project 'query Thickness { book(id: 1) { pages } } query Cover { book(id: 1) { title } }'; passes lock
  swap schema.graphql 'pages: Int' 'pageCount: Int'; fails diff contracts/schema.lock schema.graphql; says Thickness; omits Cover
}
case_diff_can_fail_on_a_dangerous_change() {
  project 'query Book { book(id: 1) { genre } }'; passes lock; swap schema.graphql HISTORY 'HISTORY POETRY'
  passes diff contracts/schema.lock schema.graphql; fails diff --strict contracts/schema.lock schema.graphql; says POETRY
}
case_a_shipped_release_fails_though_todays_app_passes() {
  project 'query Thickness { book(id: 1) { pages } }'; passes lock --release 1.0
  project 'query Cover { book(id: 1) { title } }'; passes lock; passes verify
  swap schema.graphql ' pages: Int' ''; fails verify; says '1\.0'; says Thickness
  rm contracts/releases/1.0.lock; passes verify
}
case_releases_are_made_from_tags() {
  git init -q .; project 'query Thickness { book(id: 1) { pages } }'; commit; git tag v1.9
  project 'query Cover { book(id: 1) { title } }'; commit; git tag v1.10
  passes lock --release 'git:v*'; [ -f contracts/releases/v1.9.lock ] || short 'no lock for v1.9'
  swap schema.graphql 'pages: Int' 'pages: String'; fails diff contracts/releases schema.graphql; says 'v1\.9.*Thickness|Thickness.*v1\.9'; omits Cover
}
case_a_release_is_never_rewritten() {
  project; passes lock --release 1.0; cp contracts/releases/1.0.lock kept
  project 'query Other { shelf { id } }'; stops lock --release 1.0; cmp -s kept contracts/releases/1.0.lock || short 'it was rewritten'
}
case_a_new_value_breaks_only_the_release_with_a_closed_enum() {
  project 'query Book { book(id: 1) { genre } }'; put .contracts.yml 'sources: [Sources]'
  put Sources/Models.swift 'enum Genre: String, Decodable { case FICTION, HISTORY }
// contracts: operation Book
struct Reply: Decodable { struct Book: Decodable { let genre: Genre? }; let book: Book? }'
  passes lock --release closed; swap Sources/Models.swift 'genre: Genre?' 'genre: String?'; passes lock --release open
  swap schema.graphql HISTORY 'HISTORY POETRY'
  fails diff contracts/releases/closed.lock schema.graphql; passes diff --strict contracts/releases/open.lock schema.graphql
}

# Findings.

# ship NAME OPERATIONS locks a release of those operations.
ship() { put contracts/app.graphql "$2"; passes lock --release "$1"; }
thickness='query Thickness { book(id: 1) { pages } }'
cover='query Cover { book(id: 1) { title } }'
# tag NAME commits the working tree, and tags it.
tag() { [ -d .git ] || git init -q .; commit; git tag "$1"; }

case_one_change_is_one_finding_with_its_runs_of_releases() {
  project
  for name in 3.1.10 3.1.2 3.1.0-beta.1 3.1.0 3.3 android-9; do ship $name "$thickness"; done
  ship 3.2 "$cover"; swap schema.graphql ' pages: Int' ''
  fails verify --markdown out.md --html out.html
  reach='Book.pages was removed; breaks 3.1.0-beta.1 to 3.1.10, 3.3 and android-9, in Thickness'
  says "^schema.graphql:2:6: error: $reach \[breaking-change\]"; says '2 passed, 1 failed'; omits 'contracts lock`;'
  for report in reports/junit.xml out.md out.html; do holds $report "$reach"; done
  fails verify --format github; says "^::error title=breaking-change,file=schema.graphql,line=2,col=6::$reach"
  fails verify --format json; says '"releases":\["3.1.0-beta.1","3.1.0","3.1.2","3.1.10","3.3","android-9"\],"operations":\["Thickness"\]'
  fails diff contracts/releases schema.graphql --junit diff.xml --markdown diff.md; says '^1 change: 1 breaking'
  for report in diff.xml diff.md; do holds $report "$reach"; done
}
case_a_change_that_breaks_one_release_may_only_surprise_another() {
  project 'query Book { book(id: 1) { genre } }'; passes lock --release 1; put .contracts.yml 'sources: [Sources]'
  put Sources/Models.swift 'enum Genre: String, Decodable { case FICTION, HISTORY, DRAMA }
struct Reply: Decodable { struct Book: Decodable { let genre: Genre? }; let book: Book? }'
  passes lock --release 2; swap schema.graphql HISTORY 'HISTORY POETRY DRAMA'
  fails diff contracts/releases schema.graphql
  says '^breaking +Genre.POETRY .*; breaks 2, in Book; may surprise 1, in Book'; says "in 2, .*POETRY, which Reply.Book.genre can't decode"
  says '^dangerous +Genre.DRAMA .*; may surprise 1'
}
case_a_model_minds_the_type_behind_an_interface() {
  put schema.graphql 'type Query { pet: Pet! } interface Pet { name: String } type Cat implements Pet { name: String! }'
  put .contracts.yml 'sources: [Sources]'
  put Sources/API.swift 'let query = "query Name { pet { name } }"
struct Reply: Decodable { struct Pet: Decodable { let name: String }; let pet: Pet }'
  passes lock --release 1; swap schema.graphql 'String!' String; fails diff contracts/releases schema.graphql; says 'Cat.name changed'
}
case_a_conflict_that_a_stricter_field_brings_breaks_a_release() {
  put schema.graphql 'type Query { pet: Pet } union Pet = Cat | Dog type Cat { name: String } type Dog { name: String }'
  ship 1 'query Names { pet { ... on Cat { name } ... on Dog { name } } }'; swap schema.graphql 'name: String' 'name: String!'
  fails diff contracts/releases schema.graphql; says 'breaks 1, in Names \[operation-broken\]'
}
case_a_lost_semantic_non_null_breaks_a_release() {
  put schema.graphql 'directive @semanticNonNull(levels: [Int] = [0]) on FIELD_DEFINITION type Query { count: Int @semanticNonNull }'
  ship 1 'query Count { count }'; passes diff --strict contracts/releases schema.graphql
  swap schema.graphql 'Int @semanticNonNull' Int; fails diff contracts/releases schema.graphql; says 'lost @semanticNonNull'
}
case_a_release_of_stubs_alone_needs_the_keys_of_their_bodies() {
  put schema.graphql "$schema"; stub Book '{ json: { data: { book: { pages: 1 } } } }'; passes lock --release 1
  swap schema.graphql ' pages: Int' ''; fails diff contracts/releases schema.graphql; says 'breaks 1, in Book'
}
case_a_baseline_excuses_a_break_of_older_releases_only() {
  project; ship 1 "$thickness"; ship 2 "$thickness"; ship 3 "$thickness"; mv contracts/releases/3.lock .
  put contracts/app.graphql "$cover"; swap schema.graphql ' pages: Int' ''; passes verify --write-baseline known.json
  rm contracts/releases/1.lock; passes verify --baseline known.json
  mv 3.lock contracts/releases; fails verify --baseline known.json
}
case_a_server_with_nothing_but_releases_can_verify() {
  project; ship ios/1 "$thickness"; rm contracts/app.graphql; passes verify; says 'Of 1 release, the schema breaks none'
  swap schema.graphql ' pages: Int' ''; fails verify; fails releases; omits 'working tree'
}
case_releases_do_not_stand_in_for_operations_that_are_gone() {
  project; ship 1 "$thickness"; rm contracts/app.graphql; put .contracts.yml 'sources: "App/*.swift"'; stops verify
}
case_each_project_has_its_own_releases() {
  project; ship 1 "$thickness"; put pay/schema.graphql 'type Query { balance: Int }'; put pay/app.graphql 'query Balance { balance }'
  put .contracts.yml 'projects: { shop: { schema: schema.graphql }, pay: { schema: pay/schema.graphql, operations: pay/app.graphql } }'
  fails verify; says 'no project reads contracts/releases/1.lock'; rm contracts/releases/1.lock
  passes lock --release 2; holds contracts/releases/pay/2.lock Balance; holds contracts/releases/shop/2.lock Thickness
  passes verify --strict; passes releases; says 'Project pay'
}
case_each_configuration_has_its_own_releases() {
  project; ship 1 "$thickness"; put pay/schema.graphql 'type Query { balance: Int }'; put pay/app.graphql 'query Balance { balance }'
  put pay.yml '{ schema: pay/schema.graphql, contracts: pay/app.graphql }'
  passes lock --release 1 --config pay.yml; holds contracts/releases/pay/1.lock Balance
  fails verify --config pay.yml; says 'no project reads contracts/releases/1.lock'
  put .contracts.yml 'schema: schema.graphql'; passes verify --config pay.yml; passes verify
}
case_another_tools_yaml_hides_no_release() {
  project; ship 1 "$thickness"; mkdir contracts/releases/android; mv contracts/releases/{,android/}1.lock; put android.yml '# nothing'
  put contracts/app.graphql "$cover"; swap schema.graphql ' pages: Int' ''; fails verify; says 'breaks android/1'
}
case_diff_says_what_holds_no_lock() {
  project; ship 1 "$thickness"; put contracts/releases/web/manifest.json '{}'; mkdir none
  passes diff contracts/releases schema.graphql; says 'releases/web has no lock'
  rm -r contracts/releases/web; stops diff none schema.graphql; says 'holds no lock'; stops diff schema.graphql contracts/releases; says 'goes last'
}
case_a_removal_is_one_finding_for_tags_with_and_without_a_schema() {
  project "$thickness"; put .gitignore schema.graphql; tag v1; rm .gitignore; tag v2
  project "$cover"; swap schema.graphql 'pages:' 'page:'; passes lock --release 'git:v*'
  fails diff contracts/releases schema.graphql; says 'Book.pages was removed; breaks v1 to v2'; says '^1 change'; says 'No schema of its own is known for v1,'
}

# Making them.

case_another_clients_release_has_only_its_manifest() {
  project "$cover"; put manifest.json '{"abc": "query Android { book(id: 1) { pages } }"}'
  passes lock --release android-9 --operations manifest.json; ! grep -q Cover contracts/releases/android-9.lock || short 'it has Cover'
  swap schema.graphql ' pages: Int' ''; fails verify; says 'breaks android-9, in Android'
}
case_a_manifest_that_is_broken_already_stays_broken() {
  project "$cover"; swap schema.graphql ' pages: Int' ''; put manifest.json '{"abc": "query Android { book(id: 1) { pages } }"}'
  fails lock --release android-9 --operations manifest.json; fails verify; says 'breaks android-9'
}
case_a_stale_lock_is_completed_from_todays_schema() {
  project "$thickness"; put .gitignore schema.graphql; passes lock; put contracts/more.graphql "$cover"; tag v1
  passes lock --release 'git:v*'; rm contracts/more.graphql; passes verify --strict
  swap schema.graphql 'title: String!' 'title: Int'; fails verify; says 'Book.title changed.*breaks v1, in Cover'
}
case_what_a_tags_lock_leaves_out_or_guesses_is_listed() {
  put schema.graphql "$schema"; put App/Main.swift //; put App/Old/a.graphql "$thickness"; put API/a.graphql "$cover"
  put server/test.graphql 'query Probe { shelf { id } }'; tag v1; rm -r App/Old server; put .contracts.yml 'operations: API'
  passes lock --release 'git:v*'; says 'not protected:'; says '^  App/Old/a.graphql, in v1'; says '^  server/test.graphql, in v1'
}
case_a_schema_that_was_moved_and_then_rewritten_is_found() {
  put old.graphqls 'type Query { a: Int b: Int }'; put contracts/app.graphql 'query A { a }'; tag v1; mv old.graphqls schema.graphql; tag v2
  put schema.graphql 'type Query { c: Int }'; passes lock --release 'git:v*'; omits 'no whole schema'
}
case_a_tag_with_a_bad_configuration_can_be_read_by_its_files() {
  project; put .contracts.yml 'nonsense: 1'; tag v1; rm .contracts.yml; fails lock --release 'git:v*'; says 'another way'
  passes lock --release 'git:v*' --schema schema.graphql --operations contracts/app.graphql; stops lock --release 'v*'; says 'say git:v'
}
case_the_same_release_may_be_locked_again() { project; passes lock --release 1; passes lock --release 1; says 'up to date'; }
case_a_name_is_never_a_path() {
  project; tag 'ios/v1.0+7'; passes lock --release 'git:ios/*'; passes lock --release ../../up; passes lock --release ..
  [ "$(find . -name '*.lock' | LC_ALL=C sort | xargs)" = "$(echo ./contracts/releases/{%2E.%2F..%2Fup,%2E.,ios%2Fv1.0+7}.lock)" ] || short "$(find . -name '*.lock')"
  passes releases; says '^ios/v1.0\+7 +works'; says '^\.\./\.\./up +works'
  stops lock --release $'a\nb'; stops lock --release "$(printf 'x%.0s' {1..300})"; stops lock --release git:; stops lock --release 'git:v*'; says 'no tag matches'
}
case_no_lock_keeps_a_credential() {
  put schema.graphql 'type Query { login(password: String!): ID }'; ship 1 'query Login { login(password: "hunter22") }'; passes lock
  ! grep -r hunter22 contracts/releases contracts/schema.lock || short 'it is there'; passes verify --strict
}
case_a_tag_that_cannot_be_read_is_named_and_the_others_are_made() {
  project; tag v1; put schema.graphql 'type {'; tag v2; project; tag v3
  fails lock --release 'git:v*'; says "the tag v2 wasn't locked: v2:schema.graphql:1:6"; says 'Wrote 2 locks .* for v1 and v3'; omits /tmp
  [ -z "$(git status --porcelain -uno)" ] || short 'the working tree has changed'
}
case_what_a_tag_cannot_show_is_never_silent() {
  project; put contracts/broken.graphql 'query {'; tag v1; rm contracts/broken.graphql
  fails lock --release 'git:v*'; says "v1 is locked without what couldn't be read: v1:contracts/broken.graphql"
  passes verify; says "Part of v1 couldn't be read"
}
case_what_was_invalid_then_is_not_blamed_on_a_later_change() {
  project 'query Early { book(id: 1) { isbn pages } }'; tag v1
  project 'query Later { book(id: 1) { isbn } }'; swap schema.graphql 'id: ID! title' 'id: ID! isbn: String title'; tag v2
  passes lock --release 'git:v*'; says 'Early was invalid in v1'
  project "$cover"; fails diff contracts/releases schema.graphql; says 'Book.isbn was removed; breaks v2, in Later'; omits Early
  swap schema.graphql ' pages: Int' ''; fails diff contracts/releases/v1.lock schema.graphql; says 'Book.pages was removed; breaks v1, in Early'
}
case_a_tag_with_no_schema_is_not_excused_by_todays() {
  project "$thickness"; put .gitignore schema.graphql; tag v1; project "$cover"; swap schema.graphql ' pages: Int' ''
  passes lock --release 'git:v*'; says 'no whole schema for v1'; fails verify; says 'pages.*breaks v1, in Thickness'
  project "$cover"; passes verify --strict
}
case_a_tag_is_read_with_its_own_configuration() {
  put old/api.sdl "$schema"; put old/a.graphql "$thickness"; put .contracts.yml '{ schema: old/api.sdl, operations: old/a.graphql }'; tag v1
  rm -r old .contracts.yml; project "$cover"; swap schema.graphql 'pages: Int' 'pages: String'
  passes lock --release 'git:v*'; fails verify; says 'from Int to String; breaks v1'
}
case_an_old_configurations_url_is_never_asked() {
  project "$thickness"; passes lock; put .contracts.yml 'schema: http://127.0.0.1:9/graphql'; rm schema.graphql; tag v1
  rm .contracts.yml; project "$cover"; swap schema.graphql 'pages: Int' 'pages: String'; passes lock
  passes lock --release 'git:v*'; fails verify; says 'from Int to String; breaks v1'
}
case_todays_configuration_finds_what_has_been_moved_or_removed() {
  put ios/api.graphqls "$schema"; put ios/Shelf/a.graphql "$cover"; put ios/Gone/a.graphql "$thickness"
  put web/gone.graphql 'query Web { shelf { price } }'; put web/index.html ''; tag v1
  git rm -rq ios/Gone web/gone.graphql; git mv ios/api.graphqls ios/schema.graphql; put ios/New/a.graphql 'query New { shelf { id } }'
  put ios/.contracts.yml 'operations: [Shelf, New]'; cd ios; swap schema.graphql 'pages: Int price: Float' 'pages: String'
  passes lock --release 'git:v*'; omits 'no whole schema'; fails verify; says 'from Int to String; breaks v1, in Thickness'; omits Web
}
case_a_tag_is_read_through_its_links_and_submodules() {
  mkdir api; (cd api; put schema.graphql "$schema"; tag first); git init -q .; git submodule add -q ./api api
  put real/a.graphql "$thickness"; ln -s real linked; put .contracts.yml '{ schema: api/schema.graphql, operations: linked }'; tag v1
  put real/a.graphql "$cover"; swap api/schema.graphql 'pages: Int' 'pages: String'
  passes lock --release 'git:v*'; fails verify; says 'from Int to String; breaks v1'
}

# Locks that were changed.

# spoiled COMMAND... runs the command on a release's lock.
spoiled() { project; ship 1 "$thickness"; "$@" contracts/releases/1.lock; }
case_an_edited_line_is_an_error_at_that_line() {
  spoiled sed -i 's/pages: Int/pages: ID/'; line=$(grep -n 'pages: ID' contracts/releases/1.lock | cut -d: -f1)
  fails verify; says "1.lock:$line:1: error: this line was edited"; stops diff contracts/releases schema.graphql; says "1.lock:$line:"; stops releases
}
case_a_line_that_is_gone_is_an_error() { spoiled sed -i /^query/d; fails verify; says 'removed, added or moved'; }
case_a_lock_that_is_cut_anywhere_is_an_error() {
  spoiled cp -t .
  for size in $(seq 0 17 $(($(wc -c <1.lock) - 2))); do head -c "$size" 1.lock >contracts/releases/1.lock; fails verify; says '1.lock:[0-9]+:[0-9]+: error'; done
}
case_a_checkout_may_change_line_endings() { spoiled sed -i '1s/^/\xef\xbb\xbf# A licence\n/; s/$/ \r/'; passes verify; says 'Of 1 release'; }
case_a_releases_lock_is_no_schema_and_no_apps_lock() {
  spoiled cp -t .; stops verify --against 1.lock; says "a release's lock"; stops diff 1.lock contracts/releases/1.lock
  put .contracts.yml 'lock: 1.lock'; stops lock; cmp 1.lock contracts/releases/1.lock
}

# The table.

case_the_table_answers_the_three_questions() {
  project "$thickness"; tag v1; project 'query Price { book(id: 1) { price } }'; tag v2; project "$cover"; tag v3
  passes lock --release 'git:v*'; swap schema.graphql 'title: String! pages: Int price: Float' 'title: String! @deprecated price: Float @deprecated(reason: "<b>")'
  fails releases 'git:v*' schema.graphql --html out.html
  says '^Release +git:v1 to v3 +schema.graphql$'; says '^v1 +works +breaks Thickness$'; says '^the working tree +works +works$'
  says 'the oldest release from which all work is v2'; says 'Book.price is deprecated, and the last release that needs it is v2'
  says 'Book.title is deprecated, and the working tree still uses it'; holds out.html 'once v2 is retired</td><td>&#60;b&#62;'
  fails releases --format json; says '"oldestWorking":\["v2"\]'; says '"coordinate":"Book.price","reason":"<b>","lastReleases":\["v2"\],"workingTree":false'
  rm contracts/releases/v1.lock; passes releases
}
case_the_working_tree_is_broken_in_the_table_when_verify_fails() {
  project; ship 1 "$thickness"; put contracts/app.graphql "$cover"; passes lock
  swap schema.graphql 'title: String!' 'title: String'; fails releases; says '^the working tree +breaks Cover'
  project 'query Typo { book(id: 1) { titel } }'; fails releases; says '^the working tree +breaks Typo'
}
case_a_stale_lock_hides_nothing_of_the_working_tree() {
  project "$thickness"; passes lock; ship 1 "$thickness"; put contracts/more.graphql "$cover"
  sed 's/title: String!//' schema.graphql >next.graphql; fails releases next.graphql; says '^the working tree +breaks Cover'
  sed 's/title: String!/& @deprecated/' schema.graphql >next.graphql; passes releases next.graphql; says 'working tree still uses it'
}
case_a_release_that_never_worked_is_not_said_to_work() {
  project 'query Early { book(id: 1) { isbn } }'; tag v1; project; passes lock --release 'git:v*'; passes releases; says '^v1 +1 invalid from the start'
}
case_a_table_of_no_releases_is_an_error() { project; stops releases; says 'has no release'; }
case_a_release_from_old_introspection_is_checked_for_one_of() {
  put contracts/app.graphql 'query Find { find(by: { id: 1, isbn: "a" }) }'
  scalar() { echo "{\"kind\": \"SCALAR\", \"name\": \"$1\"}"; }
  put old.json "{\"__schema\": {\"queryType\": {\"name\": \"Query\"}, \"types\": [
    {\"kind\": \"OBJECT\", \"name\": \"Query\", \"fields\": [{\"name\": \"find\", \"type\": $(scalar Int),
      \"args\": [{\"name\": \"by\", \"type\": {\"kind\": \"INPUT_OBJECT\", \"name\": \"Key\"}}]}]},
    {\"kind\": \"INPUT_OBJECT\", \"name\": \"Key\",
      \"inputFields\": [{\"name\": \"id\", \"type\": $(scalar ID)}, {\"name\": \"isbn\", \"type\": $(scalar ID)}]}]}}"
  passes lock --release 1 --schema old.json
  put new.graphql 'type Query { find(by: Key): Int } input Key @oneOf { id: ID isbn: ID }'; fails diff contracts/releases new.graphql; says 'breaks 1, in Find'
}
case_a_release_is_not_broken_by_the_schema_of_an_earlier_tag() {
  project; tag v1; project 'query Code { book(id: 1) { isbn } }'; swap schema.graphql 'id: ID! title' 'id: ID! isbn: ID title'; tag v2
  passes lock --release 'git:v*'; passes releases 'git:v*'; says '^v2 +too new +works$'; fails releases git:v1
}
case_a_tags_link_to_a_file_of_another_kind_leads_there() {
  project; put .contracts.yml 'operations: "**/*.graphql"'; put Vendor/a.h ''; mkdir Headers; ln -s ../Vendor/a.h Headers/a.h
  git init -q .; commit; git tag v1; passes lock --release 'git:v*'; omits 'leads nowhere|shallow'
  git clone -q --depth 1 "file://$PWD" copy; passes lock --directory copy --release 'git:v*'; says 'This clone is shallow'
}
case_each_tags_folders_are_judged_as_they_were_then() {
  swift_app 'query Other { shelf { id } }'; put Sources/LabTests/Lab.swift 'let query = "query Lab { book(id: 1) { price } }"'
  git init -q .; commit; git tag v1; put Sources/LabTests/T.swift 'import XCTest'; commit; git tag v2
  passes lock --release 'git:v*'; holds contracts/releases/v1.lock 'query Lab'
}
