import ContractBase
import ContractFiles

/// All the Swift of a project, read to learn what else depends on the text of a reply.
package struct SwiftCode {
  let files: [SwiftFile]
  let constants: SwiftConstants
  let isTest: (SwiftFile) -> Bool

  package init(paths: [String], reader: FileReader, isTest: @escaping (Source) -> Bool) {
    files = paths.map { SwiftFile(path: $0, reader: reader) }
    constants = SwiftConstants(SwiftSources(files))
    self.isTest = { isTest($0.syntax.tokens.source) }
  }
}
