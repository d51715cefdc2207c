import ContractBase

/// The Swift files of a project, and which of them have a word.
package final class SwiftSources: Sendable {
  package let files: [SwiftFile]
  package let isTest: @Sendable (SwiftFile) -> Bool
  private let index = Once<WordIndex>()

  package init(_ files: [SwiftFile], isTest: @escaping @Sendable (SwiftFile) -> Bool = { _ in false }) {
    self.files = files
    self.isTest = isTest
  }

  package var words: WordIndex { index.get { WordIndex(files.map(\.text)) } }

  /// Those that have all of these words, in code or not.
  package func files(having wanted: [String]) -> [SwiftFile] {
    words.files(thatMayHave: wanted).map { files[$0] }.filter { wanted.allSatisfy($0.text.bytes.contains) }
  }
}
