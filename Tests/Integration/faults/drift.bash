# Which older schema the plain command finds, and what a lock does.

repository() { git init -q -b "${1:-main}" .; project; commit; }
loosen() { swap "${1:-schema.graphql}" 'title: String!' 'title: String'; }
idle() { git commit -q --allow-empty -m idle; }

case_the_first_commit_has_not_drifted() { repository; passes verify; says 'no earlier schema'; }
case_a_repository_with_no_commit_has_not_drifted() { git init -q .; project; passes verify; }
case_on_the_default_branch_a_committed_break_is_seen_once() {
  repository; loosen; commit; fails verify; says 'Book.title'; idle; passes verify
}
case_a_comment_in_the_schema_does_not_hide_the_last_commits_break() {
  repository master; loosen; commit; echo '# a note' >>schema.graphql; fails verify
}
case_a_branch_is_compared_with_where_it_left() {
  repository; git checkout -qb feature; loosen; commit; idle; idle; fails verify; says breaking-change
  git checkout -q --detach; fails verify
}
case_a_branch_is_not_blamed_for_what_it_inherited() {
  repository; loosen; commit; git checkout -qb feature; passes verify; idle; passes verify
}
case_a_detached_head_on_the_default_branch_is_that_branch() {
  repository; loosen; commit; git checkout -q --detach; fails verify
}
case_the_remote_says_which_branch_is_the_default() {
  mkdir origin; (cd origin; repository production); git clone -q origin app; cd app
  git checkout -qb feature; loosen; commit; idle; fails verify
}
case_a_shallow_clone_without_the_parent_asks_for_a_lock() {
  mkdir origin; (cd origin; repository; idle); git clone -q --depth 1 "file://$PWD/origin" app; cd app
  fails verify; says 'shallow.*commit the lock'; fails verify --write-baseline known.json; passes lock; passes verify
}
case_a_shallow_clone_of_a_branch_asks_for_a_lock() {
  mkdir origin; (cd origin; repository; git checkout -qb feature; loosen; commit; idle; idle; git checkout -q main)
  git clone -q --depth 2 --branch feature "file://$PWD/origin" app; cd app; fails verify; says shallow
}
case_a_shallow_clone_that_has_the_commit_is_enough() {
  mkdir origin; (cd origin; repository; idle; loosen; commit); git clone -q --depth 2 "file://$PWD/origin" app; cd app
  fails verify; says breaking-change; omits shallow
}
case_a_schema_that_git_ignores_has_no_past() {
  mkdir origin; (cd origin; put .gitignore schema.graphql; repository; idle)
  git clone -q --depth 1 "file://$PWD/origin" app; cp origin/schema.graphql app/; cd app; passes verify
}
case_a_schema_that_was_moved_keeps_its_past() {
  repository; mkdir Graph; git mv schema.graphql Graph/api.graphqls; loosen Graph/api.graphqls
  put .contracts.yml 'schema: Graph/api.graphqls'; commit; fails verify; says breaking-change
}
case_a_new_part_of_the_schema_does_not_hide_a_break() {
  repository; put more.graphql 'extend type Query { count: Int }'; put .contracts.yml 'schema: [schema.graphql, more.graphql]'
  passes verify; loosen; fails verify; says breaking-change
}
case_an_earlier_schema_that_cannot_be_read_is_no_pass() {
  git init -q .; project; echo 'type {' >>schema.graphql; commit; project; fails verify; says 'contracts lock'
}
case_a_repository_that_git_cannot_read_is_no_pass() {
  repository; echo nonsense >.git/HEAD; fails verify; says 'git says'
}
case_a_lock_comes_before_git_and_says_what_it_accepts_from_there() {
  repository; loosen; passes lock; says 'Accepted 1 breaking change since git:HEAD'; passes verify
}
case_a_lock_with_no_digest_fails_on_a_use_that_it_lacks() {
  project 'query Book { book(id: 1) { pages } }'; passes lock; grep -v Digest contracts/schema.lock >old; mv old contracts/schema.lock
  passes verify --strict; put contracts/app.graphql 'query Book { book(id: 1) { pages title } }'; fails verify; says stale-lock
  passes lock; passes verify --strict
}
case_order_and_descriptions_do_not_move_the_schema() {
  project 'query Book { book(id: 1) { pages } }'; passes lock; put contracts/app.graphql 'query Book { book(id: 1) { pages title } }'
  swap schema.graphql 'id: ID! title: String!' '"Its name" title: String! id: ID!'; passes verify; says 'warning.*stale-lock'
}
case_a_lock_does_not_excuse_what_is_invalid() {
  project 'query Book($a: Gone, $b: Book) { book(id: 1, c: $a, d: $b) @gone { title isbn ... on Author { name } ... on Lost { x } } } mutation M { m }'
  fails lock; holds contracts/schema.lock 'title: String!'; fails verify; says undefined-field
  passes verify --write-baseline known.json; put .contracts.yml 'baseline: known.json'; passes verify --strict; passes lock
}
case_a_lock_in_conflict_is_written_again() {
  project; passes lock; echo '<<<<<<< HEAD' >>contracts/schema.lock; stops verify; passes lock; passes verify
}

two_services() {
  put .contracts.yml '{ fixtures: [Tests], projects: { shop: { schema: shop.graphqls }, admin: { schema: admin.graphqls } } }'
  put shop.graphqls 'type Query { me: User } type User { name: String role: Role } enum Role { GUEST STAFF }'; cp shop.graphqls admin.graphqls
  put contracts/app.graphql 'query Me { me { role } }'; put Tests/one.json '{"data": {"me": {"role": "STAFF"}}}'
}
case_a_break_does_not_move_a_contract_when_there_is_only_git() {
  git init -q .; two_services; put contracts/a.yaml '{ graphQL: { query: "query Name { me { name } }" }, response: { body: { fill: {} } } }'
  commit; passes verify; swap shop.graphqls 'name:' 'fullName:'; fails verify
}
case_a_break_does_not_move_a_body_to_another_project() {
  two_services; stub Me '{ json: { data: { me: { role: GUEST } } } }'; passes lock; passes verify
  swap shop.graphqls 'GUEST' 'VISITOR'; fails verify; says 'unknown-enum-value'
}
case_a_break_does_not_move_a_reply_to_another_project() {
  two_services; passes lock; passes verify; swap shop.graphqls ' STAFF' ''; fails verify; says one.json
}
case_a_break_does_not_move_an_operation_that_no_lock_has_yet() {
  two_services; passes lock; put contracts/new.graphql 'query Name { me { name } }'; passes verify
  swap shop.graphqls 'name:' 'fullName:'; fails verify; says 'error: .*another project'
}

case_a_clone_of_one_branch_asks_for_a_lock() {
  mkdir origin; (cd origin; repository; git checkout -qb feature; loosen; commit; idle; git checkout -q main)
  git clone -q --single-branch --branch feature origin app; cd app; fails verify; says 'which branch is the default'
}
case_an_only_branch_is_the_default_whatever_its_name() { repository production; idle; passes verify; loosen; commit; fails verify; says breaking-change; }
case_a_tag_may_have_the_default_branchs_name() { repository; git tag main; loosen; commit; fails verify; says breaking-change; }
case_a_schema_that_was_moved_and_not_staged_keeps_its_past() {
  repository; mv schema.graphql schema.graphqls; passes verify; loosen schema.graphqls; fails verify; says breaking-change
}
case_a_schema_that_came_with_the_branch_has_a_past_there() {
  git init -q -b main .; idle; git checkout -qb feature; project; commit; passes verify; loosen; fails verify; says breaking-change
}
case_lock_says_what_it_accepts_where_the_old_lock_lacked_the_use() {
  git init -q .; project 'query Book { book(id: 1) { pages } }'; passes lock; cp contracts/schema.lock old; commit
  put contracts/app.graphql 'query Book { book(id: 1) { pages title } }'; commit; loosen; passes lock; says 'Book.title changed from String! to String'
  rm -rf .git; mv old contracts/schema.lock; passes lock; says "lacked Book.title, so a change there can't be told"
}
