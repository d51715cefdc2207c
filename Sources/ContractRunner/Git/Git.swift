import ContractBase
import ContractThreads
import Foundation

/// Runs `git` in a folder, directly and with no shell.
struct Git: Sendable {
  /// A command that ended badly, and git's own words about it.
  struct Failure: Error {
    let complaint: String
  }

  let folder: String
  /// Whether `GIT_DIR` and the like apply. A hook sets them for its own folder, and they mislead git in any other.
  var obeysEnvironment = false

  private static let locators: Set<String> = [
    "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX",
  ]

  func bytes(_ arguments: String...) throws -> [UInt8] { try run(arguments) }
  func line(_ arguments: String...) throws -> String { try run(arguments).text.trimmed }

  /// `input` is a file for it to read.
  func run(_ arguments: [String], input: String? = nil) throws -> [UInt8] {
    let environment = ProcessInfo.processInfo.environment
    let folders = (environment["PATH"] ?? "/usr/bin").split(separator: ":")
    guard let program = folders.map({ "\($0)/git" }).first(where: FileManager.default.isExecutableFile) else {
      throw Finding(.unusableSchema, "git isn't on the PATH", at: nil)
    }
    let process = Process()
    let output = Pipe()
    let errors = Pipe()
    process.executableURL = URL(fileURLWithPath: program)
    process.arguments = ["--literal-pathspecs", "-C", folder] + arguments
    process.environment = environment.filter { obeysEnvironment || !Self.locators.contains($0.key) }
    process.standardInput = input.flatMap(FileHandle.init(forReadingAtPath:)) ?? FileHandle.nullDevice
    process.standardOutput = output
    process.standardError = errors
    let ended = DispatchSemaphore(value: 0)
    process.terminationHandler = { _ in ended.signal() }
    try process.run()
    let complaint = Background { errors.fileHandleForReading.readDataToEndOfFile() }
    let bytes = Array(output.fileHandleForReading.readDataToEndOfFile())
    ended.wait()
    guard process.terminationStatus == 0 else {
      let lines = try complaint.value().split(whereSeparator: \.isLineBreak).map(\.text.trimmed)
      throw Failure(complaint: lines.joined(separator: " "))
    }
    return bytes
  }
}
