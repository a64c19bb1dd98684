// Loads libsql on first use, so that a process which never opens the index does not pay for it. An ES module cannot do that without `await`.
module.exports = function loadLibsql() {
	return require('libsql');
};
