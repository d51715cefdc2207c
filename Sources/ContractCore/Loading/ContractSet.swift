import ContractFiles
import GraphQLSyntax

/// A project's contract files, found. They are read each time that they are wanted, so that their trees can be freed.
package struct ContractSet: Sendable {
  /// What was made of a file, and how it is tied to others.
  private struct Loaded<Output: Sendable> {
    let identity: Files.Identity
    let output: Output?
    let references: Set<Files.Identity>
    let hasCycle: Bool
  }

  let files: [FileScanner.Entry]
  package let choice: Choice

  package var fileCount: Int { files.count }

  /// Loads each file on all cores, and keeps only what `transform` makes of it.
  ///
  /// Files that others include or use as bodies are left out, and so, unless `includingUnchosen`, are those that have
  /// no case of this run.
  package func map<Output: Sendable>(
    in setting: Setting, includingUnchosen: Bool = false, width: Int? = nil,
    _ transform: @escaping @Sendable (ContractFile) -> Output
  ) -> [Output] {
    let loaded = files.concurrentMap(width: width) { [choice] entry in
      let file = ContractFile(
        path: entry.path, catalog: setting.catalog, reader: setting.configuration.reader,
        choice: choice.includes(entry.status.identity) ? .all : choice)
      let isWanted =
        includingUnchosen || choice.includes(entry.status.identity) || file.references.contains(where: choice.includes)
      return Loaded(
        identity: entry.status.identity, output: isWanted ? transform(file) : nil, references: file.references,
        hasCycle: file.hasCycle)
    }
    return Self.standalone(loaded).compactMap(\.output)
  }

  /// Every contract, in order. It throws all the faults that the files have.
  package func contracts(in setting: Setting) throws -> [Contract] {
    let loaded = map(in: setting) { $0 }
    let faults = loaded.flatMap(\.allFaults)
    guard faults.isEmpty else { throw FatalFindings(faults) }
    return loaded.flatMap(\.contracts)
  }

  /// A file on a cycle of includes stays, so that the cycle is reported.
  private static func standalone<Output>(_ files: [Loaded<Output>]) -> [Loaded<Output>] {
    var referenced: Set<Files.Identity> = []
    for file in files { referenced.formUnion(file.references.subtracting([file.identity])) }
    let reached = Set(files.filter { !referenced.contains($0.identity) }.flatMap(\.references))
    return files.filter { !referenced.contains($0.identity) || ($0.hasCycle && !reached.contains($0.identity)) }
  }
}
