import ContractBase
import ContractFiles
import Foundation
import Testing

package let repositoryRoot = URL(fileURLWithPath: #filePath).appending(path: "../../..").standardized

/// A temporary project.
package final class Sandbox: Sendable {
  package let root = FileManager.default.temporaryDirectory.appending(path: "contracts-\(UUID().uuidString)")
    .resolvingSymlinksInPath()

  package init(_ files: [String: String] = [:]) throws {
    try FileManager.default.createDirectory(at: root, withIntermediateDirectories: true)
    for (path, text) in files { try write(text, to: path) }
  }

  /// The test schema, with these contracts and operations.
  package convenience init(contracts: String, operations: String? = nil, _ files: [String: String] = [:]) throws {
    var all = ["schema.graphql": Fixture.sdl, "contracts/a.yaml": contracts]
    all["contracts/app.graphql"] = operations
    try self.init(all.merging(files) { $1 })
  }

  package convenience init(copying folder: URL, only names: [String]? = nil) throws {
    try self.init()
    for path in FileManager.default.subpaths(atPath: folder.path) ?? []
    where names?.contains(where: path.hasPrefix) != false {
      if let bytes = try? Files.read(folder.appending(path: path).path) { try write(bytes, to: path) }
    }
  }

  package static func example() throws -> Sandbox {
    let sandbox = try Sandbox([
      ".contracts.yml": String(contentsOf: repositoryRoot.appending(path: ".contracts.yml"), encoding: .utf8)
    ])
    for name in ["schema", "contracts"] {
      try FileManager.default.copyItem(at: repositoryRoot.appending(path: name), to: sandbox.url(name))
    }
    return sandbox
  }

  deinit { try? FileManager.default.removeItem(at: root) }

  package func url(_ path: String) -> URL { root.appending(path: path) }
  package func write(_ bytes: [UInt8], to path: String) throws { try Files.write(bytes, to: url(path).path) }
  package func write(_ text: String, to path: String) throws { try write(Array(text.utf8), to: path) }
  package func read(_ path: String) throws -> String { try Files.read(url(path).path).text }

  package func replace(_ old: String, with new: String, in path: String) throws {
    let text = try read(path)
    try #require(text.contains(old))
    try write(text.replacingOccurrences(of: old, with: new), to: path)
  }
}

extension Value {
  package func text(_ key: String) -> String { self[key]?.string ?? self[key]?.number ?? "" }
}
