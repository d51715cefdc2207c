import ContractBase
import Foundation

extension Files {
  /// What a file holds, and what it is to hold.
  package struct Replacement {
    let path: String
    let old: [UInt8]
    let new: [UInt8]

    package init(path: String, old: [UInt8], new: [UInt8]) {
      self.path = path
      self.old = old
      self.new = new
    }
  }

  /// A staged file, and a second name or a copy of what it replaces.
  private struct Step {
    let staged: Staged
    let old: [UInt8]
    let backup: String

    init(_ replacement: Replacement) throws {
      let staged = try Staged(replacement.new, for: replacement.path)
      var backup = temporaryPath(beside: staged.target)
      // A link takes no room, but some file systems have none, and it would follow a write in place.
      if staged.isInPlace || link(staged.target, backup) != 0 {
        do { backup = try temporaryFile(replacement.old, beside: staged.target, shownAs: staged.path) } catch {
          staged.discard()
          throw error
        }
      }
      (self.staged, self.old, self.backup) = (staged, replacement.old, backup)
    }

    /// Returns whether the file is as it was.
    func undo() -> Bool {
      if (try? read(staged.path)) == old { return true }
      return staged.isInPlace ? (try? overwrite(staged.path, with: old)) != nil : rename(backup, staged.target) == 0
    }
  }

  /// Replaces all of the files, or throws and leaves each as it was. A signal to end waits for one or the other.
  ///
  /// `afterEach` lets a test fail half way, as a disk seldom will.
  package static func replaceAll(_ replacements: [Replacement], afterEach: () throws -> Void = {}) throws {
    writing.lock()
    defer { writing.unlock() }
    var steps: [Step] = []
    var begun = 0
    var stranded: [Step] = []
    defer {
      for step in steps {
        step.staged.discard()
        if !stranded.contains(where: { $0.backup == step.backup }) { unlink(step.backup) }
      }
    }
    do {
      for replacement in replacements { steps.append(try Step(replacement)) }
      for replacement in replacements where try read(replacement.path) != replacement.old {
        throw Finding(.unwritableFile, "\(replacement.path) has changed since it was read", at: nil)
      }
      for step in steps {
        begun += 1
        try step.staged.commit()
        try afterEach()
      }
    } catch {
      for step in steps { step.staged.discard() }
      stranded = steps[..<begun].filter { !$0.undo() }
      let losses = stranded.map { "\($0.staged.path) couldn't be put back, and its old text is in \($0.backup)" }
      var fault = Finding(error)
      fault.message += "; " + (losses.isEmpty ? "no file was changed" : losses.joined(separator: "; "))
      throw fault
    }
  }
}
