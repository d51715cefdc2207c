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

  /// It runs in the first of `folders` that has a configuration, or else in the last.
  fileprivate func commands(tool: URL, folders: [URL], workFolder: URL) throws -> [Command] {
    let files = FileManager.default
    let report = workFolder.appending(path: "junit.xml")
    // The build system skips a command whose inputs haven't changed, and no list of inputs can hold a file that is
    // yet to be added, or a schema at a URL. So the one input is the report, which each run writes anew.
    if !files.fileExists(atPath: report.path) {
      try files.createDirectory(at: workFolder, withIntermediateDirectories: true)
      try Data().write(to: report)
    }
    let configured = folders.first { folder in
      [".contracts.yml", ".contracts.yaml"].contains { files.fileExists(atPath: folder.appending(path: $0).path) }
    }
    guard let root = configured ?? folders.last else { return [] }
    let arguments = ["verify", "--directory", root.path, "--absolute-paths", "--junit", report.path]
    return [
      .buildCommand(
        displayName: "Verifying GraphQL contracts", executable: tool, arguments: arguments, inputFiles: [report])
    ]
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
