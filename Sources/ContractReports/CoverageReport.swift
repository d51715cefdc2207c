import ContractBase
import ContractRunner

/// The output of `contracts coverage`, as text.
package enum CoverageReport {
  package static func text(for coverage: Coverage, style: TextStyle) -> String {
    var lines: [String] = []
    for operation in coverage.operations where operation.contracts > 0 {
      lines.append(
        style.paint(operation.name.printable, .bold) + " \(operation.tried) of \(operation.total) "
          + style.paint("(\(operation.place))".printable, .dim))
      let limit = style.isVerbose ? Int.max : 8
      lines += operation.untried.prefix(limit).map { "  never tried: \($0.phrase.printable)" }
      if operation.untried.count > limit {
        lines.append("  and \(operation.untried.count - limit) more; --verbose shows all")
      }
    }
    let bare = coverage.operations.filter { $0.contracts == 0 }
    if !bare.isEmpty {
      lines +=
        (lines.isEmpty ? [] : [""]) + [
          style.paint("\(counted(bare.count, "operation")) with no contract", .yellow)
            + "; `contracts generate` writes them:"
        ]
      lines += bare.map { "  \($0.name) (\($0.place))".printable }
    }
    let wasteful = coverage.operations.filter { !$0.unreadFields.isEmpty }
    if !wasteful.isEmpty {
      lines += (lines.isEmpty ? [] : [""]) + [style.paint("Selected, and read by no model:", .yellow)]
    }
    lines += wasteful.map { operation in
      "  \(operation.name) (\(operation.place)): \(listed(operation.unreadFields, "and", limit: style.isVerbose ? .max : 8))"
        .printable
    }
    return (lines + ["", coverage.tally]).joined(separator: "\n") + "\n"
  }
}

extension Coverage.Operation {
  fileprivate var place: String { (project.map { $0 + ", " } ?? "") + "\(file):\(line)" }
}

extension Coverage {
  /// Rounded down, so that what is shown is never above a minimum that it fails.
  package var percentText: String { decimal((percent * 10).rounded(.down) / 10, places: 1) }

  var tally: String {
    "Stubs try \(tried) of \(total) possible replies (\(percentText)%) of \(counted(operations.count, "operation"))."
  }
}
