import CommandSupport
import ContractBase
import ContractRunner
import Foundation
import GraphQLSyntax
import GraphQLTypes
import TestSupport
import Testing

struct DriftTests {
  @Test(
    arguments: [
      ("title: String!", "title: String", 1, ["breaking-change", "model-not-optional"]),
      ("  SCIENCE", "  SCIENCE\n  POETRY", 0, ["dangerous-change"]), ("Author {\n  id: ID!", "Author {", 0, []),
    ] as [(String, String, Int32, Set<String>)])
  func theExampleFailsOnlyOnDriftThatHurts(old: String, new: String, status: Int32, codes: Set<String>) throws {
    let project = try Sandbox.example()
    try project.replace(old, with: new, in: "schema/schema.graphql")
    let run = try project.verify("--schema", "schema.graphql")
    #expect(run.status == status && Set(run.codes) == codes)
    #expect(try project.run("diff", "contracts/schema.lock", "schema/schema.graphql").status == status)
  }

  @Test func theExamplesReleaseNeedsAFieldThatItsCodeOfTodayDoesNot() throws {
    let project = try Sandbox.example()
    try project.replace("  isbn: String\n", with: "", in: "schema/schema.graphql")
    let run = try project.run("verify")
    #expect(run.status == 1 && run.output.contains("Book.isbn was removed; breaks 1.0.0, in BookDetails"))
    #expect(try project.run("diff", "contracts/schema.lock", "schema/schema.graphql").status == 0)
  }

  @Test func theExamplesLockIsCurrent() throws {
    #expect(try Sandbox.example().run("lock").output.contains("up to date"))
  }

  private static let operations = """
    query Receives { hero { appearsIn } }
    query SendsJedi { hero(episode: JEDI) { id } }
    query SendsAny($f: Filter) { search(filter: $f, first: 1) { __typename } }
    query Narrows { search { ... on Ship { length } } }
    """

  @Test(arguments: [
    ("EMPIRE JEDI", "JEDI", ["SendsAny breaking-change"]),
    ("EMPIRE JEDI", "EMPIRE", ["SendsAny breaking-change", "SendsJedi breaking-change"]),
    ("EMPIRE JEDI", "EMPIRE JEDI CLONES", ["Receives dangerous-change"]),
    ("Int! = 10", "Int! = 20", ["Narrows dangerous-change"]),
    ("Episode = NEWHOPE", "Episode = EMPIRE", ["Receives dangerous-change"]),
    ("tall: Boolean = false", "tall: Boolean = true", ["SendsAny dangerous-change"]),
    ("input Filter {", "input Filter { must: Int!,", ["SendsAny breaking-change"]),
    ("input Filter {", "input Filter { may: Int,", []),
    ("Human | Droid | Ship", "Human | Ship", []),
    ("Human | Droid | Ship", "Human | Droid", ["Narrows breaking-change"]),
    (
      "scalar Time",
      "scalar Time type Wookiee implements Character { id: ID!, name: String!, friends: [Character], appearsIn: [Episode!]! }",
      ["Receives dangerous-change", "SendsJedi dangerous-change"]
    ),
    ("search(text: String, ", "search(", []), ("length(unit: Unit = METER)", "length", []),
  ])
  func directionDecidesWhoIsHurt(old: String, new: String, expected: [String]) throws {
    let project = try Sandbox(contracts: "", operations: Self.operations, ["old.graphql": Fixture.sdl])
    try project.run("lock")
    try project.replace(old, with: new, in: "schema.graphql")
    for run in [try project.verify(), try project.verify("--against", "old.graphql")] {
      #expect(
        run.cases.flatMap { result in
          (result["findings"]?.items ?? []).map { "\(result.text("name")) \($0.text("code"))" }
        }.sorted() == expected)
    }
    #expect(
      try project.run("diff", "contracts/schema.lock", "schema.graphql").status
        == (expected.contains { $0.contains("breaking") } ? 1 : 0))
  }

  @Test func pinnedVariablesAndBareBodiesCountAsUses() throws {
    let contracts = """
      - { name: pinned, graphQL: { query: "query A($e: Episode) { hero(episode: $e) }", variables: { e: JEDI } }, response: { status: 500 } }
      - { name: free, graphQL: { query: "query B($e: Episode) { hero(episode: $e) }" }, response: { status: 500 } }
      - { name: bare, graphQL: { operations: C }, response: { body: { json: { data: { count: 1 } } } } }
      """
    let project = try Sandbox(contracts: contracts)
    try project.run("lock")
    try project.replace("EMPIRE ", with: "", in: "schema.graphql")
    try project.replace("count: Int!", with: "count: Int", in: "schema.graphql")
    let run = try project.verify()
    #expect(
      run.failed == ["free", "bare"]
        && run.json["changes"]?.items?.map { $0["affects"]?.json } == [#"["free"]"#, #"["bare"]"#])
  }

  @Test func aLockThatLacksAUseIsStaleAndANewerOneIsRefused() throws {
    let project = try Sandbox(contracts: "", operations: "query A { count }")
    try project.run("lock")
    try project.write("query A { count now }", to: "contracts/app.graphql")
    #expect(try project.verify().places == ["stale-lock contracts/app.graphql:1:17"])
    try project.write("query A { count nope }", to: "contracts/app.graphql")
    #expect(try project.run("lock").status == 1 && !project.read("contracts/schema.lock").contains("nope"))
    try project.replace("format 1", with: "format 3", in: "contracts/schema.lock")
    #expect(try project.verify().codes == ["unsupported-version"])
  }

  @Test func gitGivesTheOlderSchemaOrSaysWhyNot() throws {
    let project = try Sandbox(contracts: "", operations: "query A { count }")
    let git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in [
      ["init"], ["add", "."], ["commit", "-m", "a"], ["commit", "--allow-empty", "-m", "b"],
      ["clone", "--depth=1", "file://" + project.root.path, "shallow"],
    ] {
      try #require(project.run(git + command).status == 0)
    }
    try project.replace("count: Int!", with: "count: Int", in: "schema.graphql")
    #expect(
      try project.verify("--against", "git:HEAD~1").codes == ["breaking-change"]
        && project.run("diff", "git:HEAD", "schema.graphql").status == 1)
    #expect(try project.run("verify", "--against", "git:HEAD; echo").errors.contains("no commit named"))
    #expect(
      try project.run("verify", "--directory", "shallow", "--against", "git:HEAD~1").errors.contains("shallow clone"))
  }

  /// One random edit of a schema, which may or may not leave it usable.
  private func mutate(_ document: inout Document, _ random: inout Seeded) {
    func changed(_ member: MemberDefinition) -> [MemberDefinition] {
      var (type, arguments, value) = (member.type, member.arguments, member.defaultValue)
      let name = NameUse(Name("added\(random.next() % 100)"), at: member.location)
      switch random.next() % 8 {
      case 0: return []
      case 1: type.isNonNull.toggle()
      case 2: type = type.item ?? type.list
      case 3: type = TypeReference(random.pick([.int, .string, Name("Episode")]))
      case 4: value = nil
      case 5: return [member, MemberDefinition(name: name, type: TypeReference(.int, isNonNull: random.chance(50)))]
      default: if !arguments.isEmpty { arguments = arguments.dropLast() + changed(arguments[arguments.count - 1]) }
      }
      return [
        MemberDefinition(
          name: NameUse(member.name, at: member.location), arguments: arguments, type: type, defaultValue: value)
      ]
    }
    let index = random.pick(Array(document.types.indices))
    var type = document.types[index]
    if !type.members.isEmpty, random.chance(80) {
      let position = random.pick(Array(type.members.indices))
      type.members.replaceSubrange(position...position, with: changed(type.members[position]))
    } else {
      (type.interfaces, type.unionMembers) = ([], Array(type.unionMembers.shuffled(using: &random).dropLast()))
      if type.kind == .input {
        type.directives = type.directives.isEmpty ? [Directive(name: .oneOf, location: type.location)] : []
      }
    }
    document.types[index] = type
  }

  @Test(arguments: 0..<25)
  func theLockFailsTheSameCasesAsTheWholeSchema(seed: Int) throws {
    var random = Seeded(seed)
    let texts = (0..<4).map { RandomOperation.text(named: "Q\($0)", seed: seed * 10 + $0) }
    let project = try Sandbox(contracts: "", operations: texts.joined(), ["old.graphql": Fixture.sdl])
    _ = try Locking(project.inputs().workspaces()[0])?.write(inputs: project.inputs())
    try FileManager.default.moveItem(at: project.url("contracts/schema.lock"), to: project.url("old.lock"))
    #expect(
      try project.verification(against: "old.lock").changes.isEmpty
        && project.verification(against: "old.graphql").changes.isEmpty)
    #expect(try project.verification(against: "old.lock").cases.flatMap(\.findings).map(\.message) == [])
    for _ in 0..<8 {
      var document = try Fixture.parse(Fixture.sdl)
      for _ in 0..<3 { mutate(&document, &random) }
      let sdl = Printer.print(document)
      try project.write(sdl, to: "schema.graphql")
      let (lock, whole) = try (project.verification(against: "old.lock"), project.verification(against: "old.graphql"))
      #expect(lock.cases.map(\.status) == whole.cases.map(\.status) && whole.didRun, "\(sdl)")
      let validator = OperationValidator(schema: try Fixture.build(sdl).schema)
      for (text, result) in zip(texts, lock.cases) where validator.validate(try Fixture.parse(text)).hasErrors {
        #expect(result.status == .failed)
      }
    }
  }
}
