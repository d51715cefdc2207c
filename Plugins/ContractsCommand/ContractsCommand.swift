import Foundation
import PackagePlugin

/// `swift package contracts ...`, and the same from Xcode's menu: runs the tool in the package's or project's folder.
@main
struct ContractsCommand: CommandPlugin {
  private struct Failure: Error, CustomStringConvertible {
    let description: String
  }

  func performCommand(context: PluginContext, arguments: [String]) throws {
    try run(
      context.tool(named: "contracts").url, with: arguments, in: context.package.directoryURL,
      workFolder: context.pluginWorkDirectoryURL)
  }

  fileprivate func run(_ tool: URL, with given: [String], in folder: URL, workFolder: URL) throws {
    var arguments = Self.withoutTargets(given)
    if arguments.isEmpty { arguments = ["verify"] }
    // The sandbox keeps a plugin from writing in the package unless the user allows it, and `verify` needn't.
    let givesReport = arguments.contains { $0 == "--junit" || $0.hasPrefix("--junit=") }
    if arguments[0] == "verify", !givesReport, !FileManager.default.isWritableFile(atPath: folder.path) {
      let report = workFolder.appending(path: "junit.xml").path
      arguments += ["--junit", report]
      Diagnostics.remark("the JUnit report goes to \(report)")
    }
    let process = Process()
    process.executableURL = tool
    process.arguments = arguments
    process.currentDirectoryURL = folder
    try process.run()
    process.waitUntilExit()
    guard process.terminationStatus == 0 else {
      throw Failure(description: "contracts \(arguments[0]) ended with status \(process.terminationStatus)")
    }
  }

  /// Xcode adds `--target NAME` for each target that is ticked, but a run is of the whole project. What follows `--` is
  /// another command's.
  private static func withoutTargets(_ arguments: [String]) -> [String] {
    var own = arguments.prefix { $0 != "--" }
    let rest = arguments[own.endIndex...]
    var kept: [String] = []
    while let word = own.popFirst() {
      if word == "--target" { own = own.dropFirst() } else { kept.append(word) }
    }
    return kept + rest
  }
}

#if canImport(XcodeProjectPlugin)
  import XcodeProjectPlugin

  extension ContractsCommand: XcodeCommandPlugin {
    func performCommand(context: XcodePluginContext, arguments: [String]) throws {
      try run(
        context.tool(named: "contracts").url, with: arguments, in: context.xcodeProject.directoryURL,
        workFolder: context.pluginWorkDirectoryURL)
    }
  }
#endif
