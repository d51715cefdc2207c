import Foundation
import PackagePlugin

/// Runs `contracts verify` in the build, so that a stale stub or drift fails it, with findings that Xcode shows inline.
@main
struct VerifyContracts: BuildToolPlugin {
  func createBuildCommands(context: PluginContext, target: Target) throws -> [Command] {
    try commands(
      tool: context.tool(named: "contracts").url, folders: [target.directoryURL, context.package.directoryURL],
      workFolder: context.pluginWorkDirectoryURL)
  }

  /// It runs in the first of `folders` that has a `.contracts.yml`, or else in the last.
  fileprivate func commands(tool: URL, folders: [URL], workFolder: URL) throws -> [Command] {
    let configured = folders.first { FileManager.default.fileExists(atPath: $0.appending(path: ".contracts.yml").path) }
    guard let root = configured ?? folders.last else { return [] }
    // The command declares no output, so the build system runs it every time: the schema may lie anywhere, and a
    // list of inputs that missed it would let drift through.
    let arguments = [
      "verify", "--directory", root.path, "--absolute-paths", "--junit", workFolder.appending(path: "junit.xml").path,
    ]
    return [.buildCommand(displayName: "Verifying GraphQL contracts", executable: tool, arguments: arguments)]
  }
}

#if canImport(XcodeProjectPlugin)
  import XcodeProjectPlugin

  extension VerifyContracts: XcodeBuildToolPlugin {
    func createBuildCommands(context: XcodePluginContext, target: XcodeTarget) throws -> [Command] {
      try commands(
        tool: context.tool(named: "contracts").url, folders: [context.xcodeProject.directoryURL],
        workFolder: context.pluginWorkDirectoryURL)
    }
  }
#endif
