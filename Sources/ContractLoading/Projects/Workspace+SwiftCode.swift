import ContractCore
import ContractFiles
import SwiftSource

extension [Workspace] {
  /// The projects' sources, and any other Swift in their folders, since that may use the same constants and fixtures.
  package func swiftCode(drafts: [Files.Identity: [UInt8]]) -> SwiftCode {
    var folders: [String: String] = [:]
    var paths: [String] = []
    var seen: Set<Files.Identity> = []
    func add(_ entries: [FileScanner.Entry], in folder: String) {
      for entry in entries where seen.insert(entry.status.identity).inserted {
        paths.append(entry.path)
        folders[entry.path] = folder
      }
    }
    for workspace in self { add(workspace.files.sources, in: workspace.configuration.folder) }
    // Without these, the folder is only where the command was run, and may be vast.
    let known = filter { $0.configuration.path != nil || !($0.files.sources + $0.files.fixtures).isEmpty }
    for folder in Set(known.map(\.configuration.folder)).sorted() {
      add((try? FileKind.sources.survey([folder.isEmpty ? "." : folder]))?.entries ?? [], in: folder)
    }
    var reader = FileReader()
    reader.drafts = drafts
    var tests: [String: Bool] = [:]
    let judge = SourceJudge()
    return SwiftCode(paths: paths, reader: reader) { source in
      let isTest =
        tests[source.path]
        ?? judge.kind(of: source, inProjectAt: folders[source.path] ?? "").isTest
      tests[source.path] = isTest
      return isTest
    }
  }

  /// The text that `substitutions` replace.
  package var substitutionMarkers: Set<[UInt8]> { Set(flatMap(\.configuration.substitutions).map(\.marker)) }
}
