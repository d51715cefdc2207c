import ContractCore
import ContractFiles

extension Body {
  /// The file that it is read from, if any.
  package func path(for contract: Contract, under settings: Settings) -> String? {
    let holder = contract.location.source.path
    return switch content {
    case .file(let name, _):
      settings.dialect.prefersWorkingDirectory && Files.exists(name) ? name : Self.locate(name, near: holder)
    case .template(let name, let folder, _): settings.locate(template: name, in: folder, near: holder)
    default: nil
    }
  }

  /// A file that a contract names: relative to the contract's file, or else to the working directory.
  package static func locate(_ path: String, near contract: String) -> String {
    let nearby = FilePath.join(FilePath.folder(of: contract), path)
    return !Files.exists(nearby) && Files.exists(path) ? FilePath.shortened(path) : nearby
  }
}

extension Settings {
  func locate(template name: String, in named: String?, near contract: String) -> String {
    let defaults = [
      FilePath.join(FilePath.folder(of: contract), "templates"), FilePath.join(folder ?? "", "contracts/templates"),
    ]
    let paths = ((named ?? templates).map { [$0] } ?? defaults).map { FilePath.join($0, name + ".json") }
    return paths.first(where: Files.exists) ?? paths[0]
  }
}
