import ContractRunner
import Foundation
import GraphQLContracts
import GraphQLSyntax
import Testing

let repositoryRoot = URL(fileURLWithPath: #filePath).appending(path: "../../..").standardized

/// A temporary project, in which the built command can be run.
final class Sandbox: Sendable {
  struct Run {
    let status: Int32
    let output: String
    let errors: String

    var text: String { output + errors }
    var json: Value { (try? JSONParser.parse(Source(path: "", text: output)).root) ?? Value(.null) }
    var cases: [Value] { json["cases"]?.items ?? [] }
    var findings: [Value] { cases.flatMap { $0["findings"]?.items ?? [] } }
    var codes: [String] { findings.compactMap { $0["code"]?.string } }
    var failed: [String] { names(withStatus: "failed") }

    /// Each finding as "code file:line:column".
    var places: [String] {
      findings.map { "\($0.text("code")) \($0.text("file")):\($0.text("line")):\($0.text("column"))" }
    }

    func names(withStatus status: String) -> [String] {
      cases.filter { $0.text("status") == status }.map { $0.text("name") }
    }
  }

  let root = FileManager.default.temporaryDirectory.appending(path: "contracts-\(UUID().uuidString)")
    .resolvingSymlinksInPath()

  init(_ files: [String: String] = [:]) throws {
    try FileManager.default.createDirectory(at: root, withIntermediateDirectories: true)
    for (path, text) in files { try write(text, to: path) }
  }

  /// The test schema, with these contracts and operations.
  convenience init(contracts: String, operations: String? = nil, _ files: [String: String] = [:]) throws {
    var all = ["schema.graphql": Fixture.sdl, "contracts/a.yaml": contracts]
    all["contracts/app.graphql"] = operations
    try self.init(all.merging(files) { $1 })
  }

  convenience init(copying folder: URL, only names: [String]? = nil) throws {
    try self.init()
    for path in FileManager.default.subpaths(atPath: folder.path) ?? []
    where names?.contains(where: path.hasPrefix) != false {
      if let bytes = try? Files.read(folder.appending(path: path).path) { try write(bytes, to: path) }
    }
  }

  static func example() throws -> Sandbox {
    let sandbox = try Sandbox([
      ".contracts.yml": String(contentsOf: repositoryRoot.appending(path: ".contracts.yml"), encoding: .utf8)
    ])
    for name in ["schema", "contracts"] {
      try FileManager.default.copyItem(at: repositoryRoot.appending(path: name), to: sandbox.url(name))
    }
    return sandbox
  }

  deinit { try? FileManager.default.removeItem(at: root) }

  func url(_ path: String) -> URL { root.appending(path: path) }
  func write(_ bytes: [UInt8], to path: String) throws { try Files.write(bytes, to: url(path).path) }
  func write(_ text: String, to path: String) throws { try write(Array(text.utf8), to: path) }
  func read(_ path: String) throws -> String { try Files.read(url(path).path).text }

  func replace(_ old: String, with new: String, in path: String) throws {
    let text = try read(path)
    try #require(text.contains(old))
    try write(text.replacingOccurrences(of: old, with: new), to: path)
  }

  /// The command is built beside the tests, which on macOS are a bundle.
  private static let executable = {
    let bundle = Bundle(for: Sandbox.self).bundleURL
    let products = bundle.pathExtension == "xctest" ? bundle.deletingLastPathComponent() : bundle
    return ProcessInfo.processInfo.environment["CONTRACTS_EXECUTABLE"] ?? products.appending(path: "contracts").path
  }()

  @discardableResult
  func run(_ arguments: String..., environment: [String: String] = [:]) throws -> Run {
    try run([Self.executable] + arguments, environment: environment)
  }

  func verify(_ arguments: String...) throws -> Run {
    try run([Self.executable, "verify", "--format", "json"] + arguments)
  }

  @discardableResult
  func run(_ command: [String], environment: [String: String] = [:]) throws -> Run {
    let (process, files) = (Process(), [url(".out"), url(".err")])
    for file in files { try Data().write(to: file) }
    process.executableURL = URL(fileURLWithPath: "/usr/bin/env")
    process.arguments = command
    process.currentDirectoryURL = root
    process.environment = ProcessInfo.processInfo.environment.filter { !$0.key.hasPrefix("GIT") }.merging(environment) {
      $1
    }
    let handles = try files.map(FileHandle.init(forWritingTo:))
    (process.standardOutput, process.standardError) = (handles[0], handles[1])
    let ended = DispatchSemaphore(value: 0)
    process.terminationHandler = { _ in ended.signal() }
    try process.run()
    ended.wait()
    for handle in handles { try handle.close() }
    #expect(process.terminationReason == .exit, "\(command) crashed")
    return Run(status: process.terminationStatus, output: try read(".out"), errors: try read(".err"))
  }

  /// Whether the JUnit file is well-formed and, where Jenkins's schema is at hand, valid.
  func hasValidJUnit(at path: String = "reports/junit.xml") throws -> Bool {
    let schema = SharedMaterial.isPresent ? ["--schema", SharedMaterial.url("junit/junit-10.xsd").path] : []
    return try run(["xmllint", "--huge", "--noout"] + schema + [path]).status == 0
  }

  /// The inputs for running in this process, which has another working directory.
  func inputs() throws -> Inputs {
    if !Files.exists(url(".contracts.yml").path) { try write("", to: ".contracts.yml") }
    var inputs = Inputs()
    inputs.configurationPath = url(".contracts.yml").path
    return inputs
  }

  func verification(against older: String? = nil) throws -> Verification {
    var options = VerifyOptions()
    (options.inputs, options.against) = (try inputs(), older.map { url($0).path })
    return Verifier.run(options)
  }
}

extension Value {
  func text(_ key: String) -> String { self[key]?.string ?? self[key]?.number ?? "" }
}
