import ContractBase
import ContractCore
import ContractFiles
import ContractThreads
import SwiftSource

/// What a project's Swift files hold. No schema is needed to read them.
package struct SourceLibrary: Sendable {
  /// A file that has anything to check or to report.
  package struct File: Sendable {
    package let entry: FileScanner.Entry
    package let operations: OperationFile
    package let replies: [FoundReply]
  }

  /// The literals that are only pieces of others, and are checked there.
  private struct Pieces {
    /// For the app's own code, only those of the app's documents count.
    var ofAppDocuments: Set<Location> = []
    var ofDocuments: Set<Location> = []
    var ofUnread: Set<Location> = []
    var ofReplies: Set<Location> = []
    var ofValues: Set<Location> = []
  }

  package private(set) var files: [File] = []
  /// How many literals and files are marked to be ignored.
  private(set) var ignored = 0
  private(set) var modelComments: [ModelComment] = []
  /// All of them, for a command, which goes on to look for models. A stub keeps none.
  private(set) var swiftFiles: [SwiftFile] = []
  let scalarAliases: [ScalarAlias]
  private let entries: [FileScanner.Entry]
  private let folder: String
  private let readsReplies: Bool

  package init(
    _ entries: [FileScanner.Entry], in folder: String, reader: FileReader = FileReader(), readsReplies: Bool = true
  ) {
    self.entries = entries
    self.folder = folder
    self.readsReplies = readsReplies
    scalarAliases = entries.compactMap { ScalarAlias(path: $0.path, reader: reader) }
    let skimmed = entries.chunks(of: 16).concurrentMap { $0.map { SwiftFile(path: $0.path, reader: reader) } }.flatMap {
      $0
    }
    if readsReplies { swiftFiles = skimmed }
    let constants = SwiftConstants(skimmed)
    let wanted = zip(skimmed, entries).filter { file, _ in file.source != nil || file.fault != nil }
    var read: [SourceFile] = []
    guard !wanted.isEmpty else { return }
    onLargeStack {
      read = wanted.concurrentMap { file, entry in
        SourceFile(
          file, entry: entry, path: FilePath.relative(entry.path, from: folder), constants: constants,
          readsReplies: readsReplies)
      }
    }
    modelComments = read.flatMap(\.modelComments)
    let pieces = Self.pieces(in: read)
    for file in read { add(file, without: pieces) }
  }

  /// The same files, as `reader` has them.
  func reread(with reader: FileReader) -> SourceLibrary {
    SourceLibrary(entries, in: folder, reader: reader, readsReplies: readsReplies)
  }

  private static func pieces(in files: [SourceFile]) -> Pieces {
    var pieces = Pieces()
    for file in files {
      for find in file.finds {
        switch find.content {
        case .document(let text):
          pieces.ofDocuments.formUnion(find.parts)
          if !file.kind.isTest, text.uncheckedReason == nil, !text.mayBeProse {
            pieces.ofAppDocuments.formUnion(find.parts)
          }
        case .unread: pieces.ofUnread.formUnion(find.parts)
        case .reply(_, let hasEnvelope):
          pieces.ofValues.formUnion(find.parts)
          if hasEnvelope { pieces.ofReplies.formUnion(find.parts) }
        case .ignored: break
        }
      }
    }
    return pieces
  }

  private mutating func add(_ file: SourceFile, without pieces: Pieces) {
    var operations = OperationFile(swiftPath: file.entry.path, faults: file.faults)
    var replies: [FoundReply] = []
    var ignoredParts: Set<Location> = []
    for find in file.finds {
      let isInDocument = (file.kind.isTest ? pieces.ofDocuments : pieces.ofAppDocuments).contains(find.start)
      switch find.content {
      case .document(let text):
        // A fragment stays, for the documents that spread it and don't hold it.
        if !isInDocument || text.document.operations.isEmpty { operations.texts.append(text) }
      case .unread(let fault, let text):
        if !isInDocument, !pieces.ofUnread.contains(find.start) { operations.add(fault, keepingUnread: text) }
      case .reply(var reply, let hasEnvelope):
        reply.mayBeChance = reply.mayBeChance || pieces.ofValues.contains(find.start)
        if !(hasEnvelope ? pieces.ofReplies : pieces.ofValues).contains(find.start) { replies.append(reply) }
      case .ignored:
        if !ignoredParts.contains(find.start) { ignored += 1 }
        ignoredParts.formUnion(find.parts)
      }
    }
    guard !operations.texts.isEmpty || !operations.faults.isEmpty || !replies.isEmpty else { return }
    files.append(File(entry: file.entry, operations: operations, replies: replies))
  }
}
