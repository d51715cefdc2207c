import ContractBase
import ContractFiles
import ContractRunner
import Foundation
import TestSupport
import Testing

/// Runs the built command, and other programs, in a temporary project.
extension Sandbox {
  package struct Run {
    package let status: Int32
    package let output: String
    package let errors: String

    package var text: String { output + errors }
    package var json: Value { (try? JSONParser.parse(Source(path: "", text: output)).root) ?? Value(.null) }
    package var cases: [Value] { json["cases"]?.items ?? [] }
    package var findings: [Value] { cases.flatMap { $0["findings"]?.items ?? [] } }
    package var codes: [String] { findings.compactMap { $0["code"]?.string } }
    package var failed: [String] { names(withStatus: "failed") }

    /// Each finding as "code file:line:column".
    package var places: [String] {
      findings.map { "\($0.text("code")) \($0.text("file")):\($0.text("line")):\($0.text("column"))" }
    }

    package func names(withStatus status: String) -> [String] {
      cases.filter { $0.text("status") == status }.map { $0.text("name") }
    }
  }

  /// The command is built beside the tests, which on macOS are a bundle.
  package static let executable = {
    let bundle = Bundle(for: Sandbox.self).bundleURL
    let products = bundle.pathExtension == "xctest" ? bundle.deletingLastPathComponent() : bundle
    return ProcessInfo.processInfo.environment["CONTRACTS_EXECUTABLE"] ?? products.appending(path: "contracts").path
  }()

  @discardableResult
  package func run(_ arguments: String..., environment: [String: String] = [:]) throws -> Run {
    try run([Self.executable] + arguments, environment: environment)
  }

  package func verify(_ arguments: String...) throws -> Run {
    try run([Self.executable, "verify", "--format", "json"] + arguments)
  }

  @discardableResult
  package func run(_ command: [String], environment: [String: String] = [:]) throws -> Run {
    let process = Process()
    // Outside the project, where git would take them for its own.
    let streams = try Sandbox(["output": "", "errors": ""])
    let files = [streams.url("output"), streams.url("errors")]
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
    return Run(
      status: process.terminationStatus, output: try streams.read("output"), errors: try streams.read("errors"))
  }

  package func hasWellFormedJUnit(at path: String = "reports/junit.xml") throws -> Bool {
    try run(["xmllint", "--huge", "--noout", path]).status == 0
  }

  /// The inputs for running in this process, which has another working directory.
  package func inputs() throws -> Inputs {
    if !Files.exists(url(".contracts.yml").path) { try write("", to: ".contracts.yml") }
    var inputs = Inputs()
    inputs.configurationPath = url(".contracts.yml").path
    return inputs
  }

  package func verification(against older: String? = nil) throws -> Verification {
    var options = VerifyOptions()
    options.inputs = try inputs()
    options.inputs.against = older.map { url($0).path }
    return Verifier.run(options)
  }
}
