import ContractBase
import ContractCore
import SwiftSource

/// Marks the fragments in Swift that can't be appended to a document that lacks them.
enum SealedFragments {
  static func mark(in files: inout [SourceFile], constants: SwiftConstants) {
    let hasFragments = files.contains { file in
      file.finds.contains {
        if case .document(let text) = $0.content { !text.document.fragments.isEmpty } else { false }
      }
    }
    guard hasFragments else { return }
    let all = files.filter { !$0.kind.isTest }.flatMap(\.finds).compactMap { find in
      if case .document(let text) = find.content, !text.isGenerated, let trace = find.expansion {
        (start: find.start, text: text, trace: trace)
      } else {
        nil
      }
    }
    let wholes = all.filter { !$0.text.document.operations.isEmpty }
    let parts = Set(wholes.flatMap(\.trace.parts))
    let isNeeded = wholes.contains { whole in
      let document = whole.text.document
      let own = Set(document.fragments.map(\.name))
      return !parts.contains(whole.start)
        && (document.operations.flatMap(\.spreads) + document.fragments.flatMap(\.spreads)).contains {
          !own.contains($0.name)
        }
    }
    guard isNeeded else { return }
    let pieces = all.filter(\.text.document.operations.isEmpty)
    let carriers = SwiftCarriers(
      pieces: pieces.map { ($0.start, $0.trace) }, wholes: wholes.map(\.trace), constants: constants)
    let loose = Set(
      pieces.filter { carriers.isLoose($0.start) }.flatMap(\.text.document.fragments).map(\.location.resolved))
    for file in files.indices where !files[file].kind.isTest && !files[file].kind.isGenerated {
      for index in files[file].finds.indices {
        guard case .document(var text) = files[file].finds[index].content else { continue }
        text.sealedFragments = Set(text.document.fragments.filter { !loose.contains($0.location.resolved) }.map(\.name))
        files[file].finds[index].content = .document(text)
      }
    }
  }
}
