import ContractBase
import ContractFiles
import ContractLoading
import SwiftSource

/// Text in a body that isn't the body's alone: a constant with other uses, a format's marks, and what code replaces.
final class ProtectedText {
  private let workspaces: [Workspace]
  private let substitutions: Markers
  private var drafts: [Files.Identity: [UInt8]] = [:]
  private var replies: [Location] = []
  private var knownUses: SwiftUses?
  private lazy var replacements = SwiftReplacements(in: workspaces.swiftCode(drafts: [:]))

  init(in workspaces: [Workspace]) {
    self.workspaces = workspaces
    substitutions = Markers(workspaces.substitutionMarkers)
  }

  /// Takes in the files as they are with the edits so far.
  func update(to survey: RepairSurvey) {
    drafts = survey.drafts
    replies = survey.notes.filter(\.isSwiftReply).map(\.owner.resolved)
    knownUses = nil
  }

  /// Why the edit mustn't be made, if it mustn't.
  func objection(to edit: TextEdit, for mend: Mend) -> String? {
    let file = mend.location.resolved.source
    if let marker = substitutions.first(overlapping: edit.range, in: file.bytes) {
      return "`substitutions` replace \(marker.text) here"
    }
    // Only the stub reads a body that is written in a contract.
    guard mend.notation.isJSON, mend.notation.quoting == nil else { return nil }
    let old = file.bytes[edit.range]
    let percent = UInt8(ascii: "%")
    if FormatMark.appears(in: old)
      || (mend.notation.isSwift && edit.text.utf8.contains(percent) && !old.contains(percent))
    {
      return "a % here may be a format's mark"
    }
    return objectionOfReplacements(to: edit, for: mend)
      ?? (mend.notation.isSwift ? uses.dependent(onTextAt: edit.range.lowerBound, in: file.path)?.objection : nil)
  }

  private var uses: SwiftUses {
    let uses =
      knownUses
      ?? SwiftUses(
        in: workspaces.swiftCode(drafts: drafts),
        ofRepliesAt: Dictionary(grouping: replies, by: \.path).mapValues { Set($0.map(\.span.start)) })
    knownUses = uses
    return uses
  }

  /// Apps replace a space, a quote or a dash for their own reasons, so such a marker counts only as a whole string.
  private lazy var distinctMarkers = Markers(
    replacements.markers.filter { marker in
      marker.count > 1 && marker.contains { !$0.isWhitespace && !#""\,:{}[]"#.utf8.contains($0) }
    })

  private func objectionOfReplacements(to edit: TextEdit, for mend: Mend) -> String? {
    let strings = mend.lostStrings
    // A Swift string may spell the marker with escapes, which the body's own text doesn't have.
    let marker =
      strings.map { Array($0.utf8) }.first(where: replacements.markers.contains)
      ?? distinctMarkers.first(overlapping: edit.range, in: mend.location.resolved.source.bytes)
      ?? mend.lostSpan.flatMap { distinctMarkers.first(overlapping: $0.range, in: mend.source.bytes) }
    if let marker { return "Swift code replaces \(marker.text.shortened(to: 40)), which is here" }
    guard let call = replacements.openCall, let string = strings.first(where: replacements.mayBeMarker) else {
      return nil
    }
    return "\(string.shortened(to: 40)) may be text that the code at \(call) replaces"
  }
}

extension SwiftUses.Dependent {
  fileprivate var objection: String {
    switch self {
    case .app:
      "this text is the app's own, and no test's; if it is a whole stub, mark it `// contracts: operation NAME`"
    case .rawValue: "this text is the raw value of an enum's case"
    case .code(let name, let place):
      "this text goes into the constant \(name), which \(place) may use for something else"
    case .unknown: "this text is a constant whose other uses can't be told"
    }
  }
}

/// Texts to look for, in a time that doesn't grow with their number.
private struct Markers {
  private let texts: Set<ArraySlice<UInt8>>
  private let lengths: [Int]

  init(_ markers: Set<[UInt8]>) {
    texts = Set(markers.map { $0[...] })
    lengths = Set(markers.map(\.count)).sorted(by: >)
  }

  /// The longest that an edit of `range` would change, or cut in two.
  func first(overlapping range: Range<Int>, in text: [UInt8]) -> [UInt8]? {
    for length in lengths {
      let starts = stride(from: max(range.lowerBound - length + 1, 0), to: range.upperBound, by: 1)
      if let found = starts.lazy.map({ text[$0...].prefix(length) }).first(where: texts.contains) {
        return Array(found)
      }
    }
    return nil
  }
}
