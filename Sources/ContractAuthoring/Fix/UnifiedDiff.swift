import ContractBase

/// A diff that `git apply` and `patch -p1` accept.
enum UnifiedDiff {
  private typealias Line = ArraySlice<UInt8>
  private static var context: Int { 3 }

  static func text(from old: [UInt8], to new: [UInt8], path: String) -> [UInt8] {
    let rows = rows(from: lines(of: old), to: lines(of: new))
    var output = Array("--- a/\(path)\t\n+++ b/\(path)\t\n".utf8).filter { $0 != "\t" || path.contains(" ") }
    var (index, oldLine, newLine) = (0, 1, 1)
    while let first = rows[index...].firstIndex(where: { $0.mark != " " }) {
      var last = first
      while let next = rows[(last + 1)...].prefix(context * 2 + 1).firstIndex(where: { $0.mark != " " }) { last = next }
      let hunk = rows[max(index, first - context)..<min(rows.count, last + 1 + context)]
      (oldLine, newLine) = (oldLine + hunk.startIndex - index, newLine + hunk.startIndex - index)
      let (oldCount, newCount) = (hunk.count { $0.mark != "+" }, hunk.count { $0.mark != "-" })
      output += "@@ -\(oldLine),\(oldCount) +\(newLine),\(newCount) @@\n".utf8
      for (mark, line) in hunk {
        output += [mark] + line + (line.last == UInt8(ascii: "\n") ? "" : "\n\\ No newline at end of file\n").utf8
      }
      (index, oldLine, newLine) = (hunk.endIndex, oldLine + oldCount, newLine + newCount)
    }
    return output
  }

  private static func lines(of text: [UInt8]) -> [Line] {
    var (lines, start) = ([Line](), 0)
    while start < text.count {
      let end = text[start...].firstIndex(of: UInt8(ascii: "\n")).map { $0 + 1 } ?? text.count
      lines.append(text[start..<end])
      start = end
    }
    return lines
  }

  /// Mends are small and local, so the texts are compared a window at a time, which keeps the cost linear.
  private static func rows(from old: [Line], to new: [Line]) -> [(mark: UInt8, line: Line)] {
    var (rows, left, right) = ([(mark: UInt8, line: Line)](), 0, 0)
    while left < old.count || right < new.count {
      let (before, after) = (Array(old[left...].prefix(400)), Array(new[right...].prefix(400)))
      let isLast = left + before.count == old.count && right + after.count == new.count
      var (removed, inserted) = (Set<Int>(), Set<Int>())
      for change in after.difference(from: before) {
        switch change {
        case .remove(let offset, _, _): removed.insert(left + offset)
        case .insert(let offset, _, _): inserted.insert(right + offset)
        }
      }
      // The end of a window is no true end, so only its first half is trusted.
      let stop = rows.count + (isLast ? 800 : 200)
      while rows.count < stop, left < old.count || right < new.count {
        let mark: UInt8 =
          removed.contains(left) ? UInt8(ascii: "-") : inserted.contains(right) ? UInt8(ascii: "+") : UInt8(ascii: " ")
        rows.append((mark, mark == "+" ? new[right] : old[left]))
        (left, right) = (left + (mark == "+" ? 0 : 1), right + (mark == "-" ? 0 : 1))
      }
    }
    return rows
  }
}
