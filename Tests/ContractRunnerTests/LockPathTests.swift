import CommandSupport
import ContractLoading
import TestSupport
import Testing

struct LockPathTests {
  @Test(
    arguments: [
      (nil, nil, [], "schema.lock", "schema.lock"),
      (".contracts.yml", "shop", [], "shop.lock", "shop.lock"),
      ("ios.yml", nil, [], "schema.lock", "ios.lock"),
      ("ios.yml", nil, ["schema.lock", "ios.lock"], "ios.lock", "ios.lock"),
      ("ios.yml", "shop", ["shop.lock"], "shop.lock", "ios.shop.lock"),
      ("ios.yaml", nil, ["ios.lock", "ios.yaml.lock"], "ios.yaml.lock", "ios.yaml.lock"),
      (".contracts.yml", nil, ["schema.lock", "contracts.lock"], "contracts.lock", "contracts.lock"),
    ] as [(String?, String?, [String], String, String)])
  func aLockIsNamedAfterItsConfiguration(
    configuration: String?, project: String?, existing: [String], read: String, written: String
  ) throws {
    var files = Dictionary(uniqueKeysWithValues: existing.map { ("contracts/" + $0, "") })
    if let configuration { files[configuration] = project.map { "projects: { \($0): {} }" } ?? "" }
    let sandbox = try Sandbox(files)
    let loaded = try configuration.map { try Configuration(path: sandbox.url($0).path) }
    let locks = (loaded ?? Configuration(in: sandbox.root.path)).projects[0].locks
    #expect(locks.toRead == sandbox.url("contracts/" + read).path)
    #expect(locks.toWrite == sandbox.url("contracts/" + written).path)
  }

  @Test func theDefaultConfigurationLeavesTheLockOfContractsYMLAlone() throws {
    let project = try Sandbox([".contracts.yml": "", "contracts.yml": "", "contracts/contracts.lock": ""])
    let locks = try Configuration(path: project.url(".contracts.yml").path).locks
    #expect(locks.toRead == project.url("contracts/schema.lock").path)
  }

  @Test func aStoredLockThatNamesAnotherConfigurationIsNotReplaced() throws {
    let project = try Sandbox([
      "schema.graphql": "type Query { title: String! }", "contracts/a.graphql": "query A { title }", "ios.yml": "",
      "contracts/schema.lock":
        "# contracts schema.lock, format 1\n# For the configuration ios.yml\ntype Query { a: ID }",
    ])
    #expect(try project.run("lock").errors.contains("rename it contracts/ios.lock"))
  }

  @Test func yamlThatIsNoConfigurationDoesNotOwnALock() throws {
    let project = try Sandbox([
      "schema.graphql": "type Query { title: String! }", "contracts/a.graphql": "query A { title }",
      ".contracts.yml": "projects: { api: {} }", "api.yaml": "openapi: 3.1.0",
    ])
    try project.run("lock")
    try project.replace("api", with: "backend", in: ".contracts.yml")
    #expect(try project.verify().codes == ["unread-entry"])
  }

  @Test func aNamedConfigurationIsHeldToTheSharedLockUntilItHasItsOwn() throws {
    let project = try Sandbox([
      "schema.graphql": "type Query { title: String! }", "contracts/a.graphql": "query A { title }", "ios.yml": "",
    ])
    try project.run("lock")
    let shared = try project.read("contracts/schema.lock")
    try project.replace("String!", with: "String", in: "schema.graphql")
    #expect(try project.verify("--config", "ios.yml").codes == ["breaking-change"])
    try project.run("lock", "--config", "ios.yml")
    #expect(try project.verify("--config", "ios.yml").status == 0)
    #expect(try project.read("contracts/schema.lock") == shared)
  }
}
