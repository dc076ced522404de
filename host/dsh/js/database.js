// Implements the store's SQLite driver. It opens the database at first use, and again after a failure to open.
import { chmodSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import path from 'node:path'

/** @import { DatabaseSync, StatementSync } from 'node:sqlite' */

/** The suffixes of the database's files, relative to its path. */
const FILE_SUFFIXES = ['', '-wal', '-shm']

/** @param {string} filePath */
const readInode = filePath => statSync(filePath, { bigint: true, throwIfNoEntry: false })?.ino

export class Database {
  #directory
  /** The inodes of the open files, in the order of `FILE_SUFFIXES`. @type {(bigint | undefined)[]} */
  #inodes = []
  /** @type {DatabaseSync | undefined} */
  #connection
  /** @type {Map<string, StatementSync>} */
  #statements = new Map()

  /** @param {string} directory */
  constructor(directory) {
    this.#directory = directory
    this.path = path.join(directory, 'hitl.db')
  }

  #getConnection() {
    if (!this.#connection) {
      mkdirSync(this.#directory, { recursive: true, mode: 0o700 })
      chmodSync(this.#directory, 0o700)
      // A static import would fail to load the plugin on a Node without `node:sqlite`. An error here refuses calls.
      const { DatabaseSync } = process.getBuiltinModule('node:sqlite')
      // The -wal and -shm files belong to a deleted database, which another process may still have open.
      if (!existsSync(this.path)) for (const suffix of FILE_SUFFIXES.slice(1)) rmSync(this.path + suffix, { force: true })
      this.#connection = new DatabaseSync(this.path)
      this.#inodes = [readInode(this.path)]
    }
    return this.#connection
  }

  /** @param {string} statements */
  executeBatch(statements) {
    this.#getConnection().exec(statements)
  }

  /**
   * @param {string} sql
   * @param {(string | number | null)[]} params
   */
  queryRows(sql, params) {
    let statement = this.#statements.get(sql)
    if (!statement) {
      statement = this.#getConnection().prepare(sql)
      statement.setReturnArrays(true)
      this.#statements.set(sql, statement)
    }
    // A plain number would be bound as a REAL.
    return statement.all(...params.map(param => (typeof param === 'number' ? BigInt(param) : param)))
  }

  isReplaced() {
    return FILE_SUFFIXES.some((suffix, index) => {
      const inode = readInode(this.path + suffix)
      return (this.#inodes[index] ??= inode) !== inode
    })
  }

  /** @param {string} name */
  readFile(name) {
    const filePath = path.join(this.#directory, name)
    return existsSync(filePath) ? readFileSync(filePath, 'utf8') : undefined
  }

  /**
   * @param {string} name
   * @param {string} text
   */
  writeFile(name, text) {
    const filePath = path.join(this.#directory, name)
    writeFileSync(`${filePath}.tmp`, text, { mode: 0o600, flush: true })
    renameSync(`${filePath}.tmp`, filePath)
  }

  close() {
    this.#statements.clear()
    this.#connection?.close()
    this.#connection = undefined
  }
}
