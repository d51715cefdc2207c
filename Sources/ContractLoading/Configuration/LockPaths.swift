import ContractFiles

/// Where a project's lock is. Configurations in one folder share `contracts/`, so each names its lock after itself.
package struct LockPaths: Sendable {
  /// Where `lock` writes.
  package let toWrite: String
  /// The lock to compare the schema with. Until a configuration has its own, it reads the default configuration's.
  package let toRead: String

  init(named path: String) {
    toWrite = path
    toRead = path
  }

  /// `contracts/schema.lock`, or `contracts/ios.lock` for `ios.yml`. A project's are `shop.lock` and `ios.shop.lock`.
  init(in folder: String, configuration: String?, project: String?) {
    let file = FilePath.name(of: configuration ?? Configuration.defaultPath)
    let name = String(file.drop { $0 == "." })
    let suffix = project.map { ".\($0).lock" } ?? ".lock"
    let shared = FilePath.join(folder, "contracts/\(project ?? "schema").lock")
    let short = FilePath.join(folder, "contracts/" + FilePath.removingSuffix(name) + suffix)
    let whole = FilePath.join(folder, "contracts/" + name + suffix)
    // Of several files with one stem, the first of these has the short name, and another has `ios.yaml.lock`.
    let first = ["yml", "yaml"].map { FilePath.removingSuffix(name) + "." + $0 }.first {
      Files.exists(FilePath.join(folder, $0))
    }
    let own = first ?? file == file ? short : whole
    let existing = [whole, own].first(where: Files.hasEntry)
    toRead = existing ?? shared
    toWrite = existing ?? (Configuration.defaultNames.contains(file) ? shared : own)
  }
}
