import Foundation
import PackagePlugin

/// `swift package contracts ...`: runs the tool in the package's folder.
@main
struct ContractsCommand: CommandPlugin {
  private struct Failure: Error, CustomStringConvertible {
    let description: String
  }

  func performCommand(context: PluginContext, arguments: [String]) throws {
    var arguments = arguments.isEmpty ? ["verify"] : arguments
    let folder = context.package.directoryURL
    // The sandbox keeps a plugin from writing in the package unless the user allows it, and `verify` needn't.
    let givesReport = arguments.contains { $0 == "--junit" || $0.hasPrefix("--junit=") }
    if arguments[0] == "verify", !givesReport, !FileManager.default.isWritableFile(atPath: folder.path) {
      let report = context.pluginWorkDirectoryURL.appending(path: "junit.xml").path
      arguments += ["--junit", report]
      Diagnostics.remark("the JUnit report goes to \(report)")
    }
    let process = Process()
    process.executableURL = try context.tool(named: "contracts").url
    process.arguments = arguments
    process.currentDirectoryURL = folder
    try process.run()
    process.waitUntilExit()
    guard process.terminationStatus == 0 else {
      throw Failure(description: "contracts \(arguments[0]) ended with status \(process.terminationStatus)")
    }
  }
}
