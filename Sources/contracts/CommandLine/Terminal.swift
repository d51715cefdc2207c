import ContractBase
import ContractCore
import ContractFiles
import ContractReports
import ContractRunner
import Foundation

/// Standard output and standard error, and how text looks on them.
struct Terminal {
  var style = TextStyle()
  /// For whatever may hold a server's words. `write` takes only what has been through it, or needn't be.
  let redactor: Redactor
  let isInteractive = isatty(1) == 1
  var status: StatusLine?

  static func variable(_ name: String) -> String? {
    getenv(name).map { String(cString: $0) }.flatMap { $0.isEmpty ? nil : $0 }
  }

  init(_ arguments: Arguments? = nil) {
    redactor = Redactor((try? arguments?.network())?.headers ?? [])
    style.usesColor = isInteractive && Self.variable("NO_COLOR") == nil && Self.variable("TERM") != "dumb"
    style.isVerbose = arguments?.has(.verbose) == true
    if arguments?.has(.absolutePaths) == true || Self.variable("XCODE_VERSION_ACTUAL") != nil {
      style.baseFolder = FileManager.default.currentDirectoryPath
    }
  }

  /// For standard error.
  var errorStyle: TextStyle {
    var style = style
    style.usesColor = style.usesColor && isatty(2) == 1
    return style
  }

  var gitHub: GitHubReport { GitHubReport(workspace: Self.variable("GITHUB_WORKSPACE")) }

  /// Output that is lost, as on a full disk, mustn't look like a pass. A reader that has gone away is no fault.
  func write(_ bytes: [UInt8]) throws {
    guard !write(bytes, to: 1) else { return }
    throw Finding(.unwritableFile, "can't write to standard output", at: nil)
  }

  func write(_ text: String) throws { try write(Array(text.utf8)) }

  /// Lines that may hold a user's text.
  func print(_ lines: [String]) throws {
    try write(lines.map { redactor.ignoringShortValues.redact($0).printable + "\n" }.joined())
  }

  func complain(_ text: String) { _ = write(Array((text + "\n").utf8), to: 2) }

  /// Prints findings to standard error.
  func complain(_ findings: [Finding]) {
    guard !findings.isEmpty else { return }
    var verification = Verification(failure: FatalFindings(findings))
    verification.redact(with: redactor)
    var style = errorStyle
    style.mayBeVerbose = false
    complain(TextReport(style: style).text(for: verification).trimmed)
  }

  /// What a long run tells how many things it has done, and of how many.
  func progress(_ verb: String, _ things: String) -> @Sendable (Int, Int) -> Void {
    { [status] done, total in status?.show("\(verb) \(done) of \(total) \(things)") }
  }

  private func write(_ bytes: [UInt8], to descriptor: Int32) -> Bool {
    let write = { Files.write(bytes, toDescriptor: descriptor) || errno == EPIPE }
    return status?.hiding(during: write) ?? write()
  }
}
