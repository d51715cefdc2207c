import ContractBase
import ContractCore
import ContractLoading
import SwiftSource

/// One of the app's Swift files. Few are ever read closely.
final class CodeFile: Sendable {
  private let file: SwiftFile
  private let number: Int
  private let projectFolder: String
  private let judge: SourceJudge
  private let parsed = Once<FileSyntax>()
  private let judged = Once<SourceKind>()

  init(_ file: SwiftFile, number: Int, in projectFolder: String, judge: SourceJudge) {
    self.judge = judge
    self.file = file
    self.number = number
    self.projectFolder = projectFolder
  }

  var source: Source { file.text }
  var syntax: FileSyntax { parsed.get { FileSyntax(file.tokens, file: number) } }
  var kind: SourceKind {
    judged.get { judge.kind(of: source, inProjectAt: projectFolder) }
  }
}
