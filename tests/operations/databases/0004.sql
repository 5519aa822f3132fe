BEGIN TRANSACTION;
CREATE TABLE api_keys (
	id TEXT NOT NULL,
	digest TEXT NOT NULL,
	name TEXT NOT NULL,
	scope TEXT NOT NULL,
	project TEXT,
	rate DOUBLE,
	created_at DATETIME NOT NULL,
	revoked_at DATETIME,
	PRIMARY KEY (id),
	UNIQUE (digest)
);
INSERT INTO "api_keys" VALUES('990f061fa7ea','abdb895211d721eccf18a310c8bb724b4a7d07211dab057c0eab30db08f6bbf7','editor','admin',NULL,NULL,'2027-01-02 11:46:26.419954',NULL);
INSERT INTO "api_keys" VALUES('83d8e556ab50','d6f54abf9f5a92e43ce2f41f350cb0144c39b28658d466f3ff2e33b0f94da2d6','phone','extract','default',NULL,'2027-01-02 11:46:26.428789','2027-01-02 11:46:26.432631');
CREATE TABLE base_parts (
	base_id TEXT NOT NULL,
	number INTEGER NOT NULL,
	data BLOB NOT NULL,
	PRIMARY KEY (base_id, number),
	FOREIGN KEY(base_id) REFERENCES bases (id) ON DELETE CASCADE
);
CREATE TABLE bases (
	id TEXT NOT NULL,
	project_id INTEGER NOT NULL,
	revision BIGINT NOT NULL,
	is_whole BOOLEAN NOT NULL,
	PRIMARY KEY (id),
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
CREATE TABLE corpora (
	id INTEGER NOT NULL,
	project_id INTEGER NOT NULL,
	name TEXT,
	size BIGINT NOT NULL,
	PRIMARY KEY (id),
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "corpora" VALUES(1,1,'calls',8);
CREATE TABLE corpus_parts (
	corpus_id INTEGER NOT NULL,
	number INTEGER NOT NULL,
	document TEXT NOT NULL,
	PRIMARY KEY (corpus_id, number),
	FOREIGN KEY(corpus_id) REFERENCES corpora (id) ON DELETE CASCADE
);
INSERT INTO "corpus_parts" VALUES(1,0,'[["fly to oslo today",[]],["fly to rome today",[]],["fly to paris today",[]],["fly to lima today",[]],["a hotel in oslo please",[]],["a hotel in rome please",[]],["a hotel in paris please",[]],["a hotel in lima please",[]]]');
CREATE TABLE entity_types (
	id INTEGER NOT NULL,
	project_id INTEGER NOT NULL,
	"key" TEXT NOT NULL,
	added BIGINT NOT NULL,
	removed BIGINT,
	document TEXT NOT NULL,
	PRIMARY KEY (id),
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "entity_types" VALUES(1,1,'city',3,NULL,'{}');
CREATE TABLE entity_values (
	id INTEGER NOT NULL,
	project_id INTEGER NOT NULL,
	"key" TEXT NOT NULL,
	added BIGINT NOT NULL,
	removed BIGINT,
	document TEXT NOT NULL,
	entity TEXT NOT NULL,
	PRIMARY KEY (id),
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "entity_values" VALUES(1,1,'e34475739e898df1d536980b524bfdc8',3,NULL,'["New York",["nyc"]]','city');
INSERT INTO "entity_values" VALUES(2,1,'d33b7d98f1f667271141e31d2b64fced',3,NULL,'["Kyoto",["京都"]]','city');
CREATE TABLE example_tags (
	example_id INTEGER NOT NULL,
	kind TEXT NOT NULL,
	name TEXT NOT NULL,
	PRIMARY KEY (example_id, kind, name),
	FOREIGN KEY(example_id) REFERENCES examples (id) ON DELETE CASCADE
);
INSERT INTO "example_tags" VALUES(1,'label','destination');
INSERT INTO "example_tags" VALUES(1,'intent','book_flight');
INSERT INTO "example_tags" VALUES(2,'label','destination');
INSERT INTO "example_tags" VALUES(2,'intent','book_flight');
INSERT INTO "example_tags" VALUES(3,'label','destination');
INSERT INTO "example_tags" VALUES(3,'intent','book_flight');
INSERT INTO "example_tags" VALUES(4,'label','destination');
INSERT INTO "example_tags" VALUES(4,'intent','book_flight');
INSERT INTO "example_tags" VALUES(5,'label','city');
INSERT INTO "example_tags" VALUES(5,'intent','weather');
INSERT INTO "example_tags" VALUES(6,'label','city');
INSERT INTO "example_tags" VALUES(6,'intent','weather');
INSERT INTO "example_tags" VALUES(7,'label','city');
INSERT INTO "example_tags" VALUES(7,'intent','weather');
INSERT INTO "example_tags" VALUES(8,'intent','farewell');
INSERT INTO "example_tags" VALUES(9,'intent','greet');
INSERT INTO "example_tags" VALUES(10,'intent','draft');
INSERT INTO "example_tags" VALUES(11,'intent','reserve');
CREATE TABLE examples (
	id INTEGER NOT NULL,
	project_id INTEGER NOT NULL,
	"key" TEXT NOT NULL,
	added BIGINT NOT NULL,
	removed BIGINT,
	document TEXT NOT NULL,
	words TEXT NOT NULL,
	PRIMARY KEY (id),
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "examples" VALUES(1,1,'2cbea25f8fc00018ec96',2,NULL,'{"text":"fly to paris","intents":["book_flight"],"spans":[{"start":7,"end":12,"label":"destination","entity":"city"}]}','fly to paris');
INSERT INTO "examples" VALUES(2,1,'1819ad644230a5f1e026',2,NULL,'{"text":"i want to fly to rome","intents":["book_flight"],"spans":[{"start":17,"end":21,"label":"destination","entity":"city"}]}','i want to fly to rome');
INSERT INTO "examples" VALUES(3,1,'63c5913ae964e444ef75',2,NULL,'{"text":"book a flight to new york","intents":["book_flight"],"spans":[{"start":17,"end":25,"label":"destination","entity":"city"}]}','book a flight to new york');
INSERT INTO "examples" VALUES(4,1,'479ca054ff3d9726a363',2,NULL,'{"text":"a ticket to berlin please","intents":["book_flight"],"spans":[{"start":12,"end":18,"label":"destination","entity":"city"}]}','a ticket to berlin please');
INSERT INTO "examples" VALUES(5,1,'18a45062cdfd4235e2d1',2,NULL,'{"text":"what is the weather in paris","intents":["weather"],"spans":[{"start":23,"end":28,"label":"city"}]}','what is the weather in paris');
INSERT INTO "examples" VALUES(6,1,'6d28637f1f56418f576c',2,NULL,'{"text":"will it rain in oslo","intents":["weather"],"spans":[{"start":16,"end":20,"label":"city"}]}','will it rain in oslo');
INSERT INTO "examples" VALUES(7,1,'34146f608539969988c3',2,NULL,'{"text":"is it cold in madrid","intents":["weather"],"spans":[{"start":14,"end":20,"label":"city"}]}','is it cold in madrid');
INSERT INTO "examples" VALUES(8,1,'0bc5d59a7acc71b2fd94',5,6,'{"text":"it''s me 👋","intents":["farewell"],"metadata":{"source":"call 7"}}','it ''s me 👋');
INSERT INTO "examples" VALUES(9,1,'0bc5d59a7acc71b2fd94',6,NULL,'{"text":"it''s me 👋","intents":["greet"],"metadata":{"source":"call 7"}}','it ''s me 👋');
INSERT INTO "examples" VALUES(10,1,'d129b04b216b080acd50',8,NULL,'{"text":"not live yet","intents":["draft"]}','not live yet');
INSERT INTO "examples" VALUES(11,2,'d035ed9afe422a5addb8',2,NULL,'{"text":"会議室を予約してください","intents":["reserve"]}','会 議 室 を 予 約 し て く だ さ い');
CREATE TABLE inbox (
	project_id INTEGER NOT NULL,
	"key" TEXT NOT NULL,
	words TEXT NOT NULL,
	document TEXT NOT NULL,
	count BIGINT NOT NULL,
	first_seen DATETIME NOT NULL,
	last_seen DATETIME NOT NULL,
	PRIMARY KEY (project_id, "key"),
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "inbox" VALUES(1,'40b3fa94adf2c960aabb','zxq vbn','{"expected":[],"text":"zxq vbn","intents":[],"spans":[],"confidence":null}',1,'2027-01-02 11:46:26.784457','2027-01-02 11:46:26.784457');
CREATE TABLE job_parts (
	job_id TEXT NOT NULL,
	name TEXT NOT NULL,
	number INTEGER NOT NULL,
	is_result BOOLEAN NOT NULL,
	document TEXT NOT NULL,
	PRIMARY KEY (job_id, name, number),
	FOREIGN KEY(job_id) REFERENCES jobs (id) ON DELETE CASCADE
);
INSERT INTO "job_parts" VALUES('913dbd4e4e56504d','report',0,1,'{"entities":{"city":["oslo","rome","lima","paris"]},"candidates":[{"entity":"city","phrase":"lima","score":0.997,"round":1,"count":2,"patterns":["fly to <city> today","hotel in <city> please"],"samples":["a hotel in lima please","fly to lima today"]},{"entity":"city","phrase":"paris","score":0.9957,"round":1,"count":2,"patterns":["fly to <city> today","hotel in <city> please"],"samples":["a hotel in paris please","fly to paris today"]}],"patterns":[{"entity":"city","pattern":"fly to <city> today","count":4,"phrases":4},{"entity":"city","pattern":"hotel in <city> please","count":4,"phrases":4}],"rounds":2,"notes":[]}');
INSERT INTO "job_parts" VALUES('913dbd4e4e56504d','labelled',0,1,'[{"text":"fly to oslo today","spans":[{"start":7,"end":11,"label":"city"}],"annotated":["city"]},{"text":"fly to rome today","spans":[{"start":7,"end":11,"label":"city"}],"annotated":["city"]},{"text":"fly to paris today","spans":[{"start":7,"end":12,"label":"city"}],"annotated":["city"]},{"text":"fly to lima today","spans":[{"start":7,"end":11,"label":"city"}],"annotated":["city"]},{"text":"a hotel in oslo please","spans":[{"start":11,"end":15,"label":"city"}],"annotated":["city"]},{"text":"a hotel in rome please","spans":[{"start":11,"end":15,"label":"city"}],"annotated":["city"]},{"text":"a hotel in paris please","spans":[{"start":11,"end":16,"label":"city"}],"annotated":["city"]},{"text":"a hotel in lima please","spans":[{"start":11,"end":15,"label":"city"}],"annotated":["city"]}]');
CREATE TABLE jobs (
	id TEXT NOT NULL,
	project_id INTEGER NOT NULL,
	revision BIGINT NOT NULL,
	corpus_id INTEGER,
	kind TEXT NOT NULL,
	status TEXT NOT NULL,
	options TEXT NOT NULL,
	progress TEXT NOT NULL,
	error TEXT,
	created_at DATETIME NOT NULL,
	finished_at DATETIME,
	PRIMARY KEY (id),
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "jobs" VALUES('913dbd4e4e56504d',1,8,1,'bootstrap','done','{"corpus":"calls","method":"guarded","threshold":null,"types":["city"],"utterances":8}','{"round":2,"candidates":{"city":2},"notes":[]}',NULL,'2027-01-02 11:46:27.228459','2027-01-02 11:46:34.464907');
CREATE TABLE projects (
	id INTEGER NOT NULL,
	name TEXT NOT NULL,
	revision BIGINT NOT NULL,
	base BIGINT NOT NULL,
	next_base BIGINT,
	deleted BOOLEAN NOT NULL, published BIGINT, pinned_at BIGINT, inbox TEXT,
	PRIMARY KEY (id),
	UNIQUE (name)
);
INSERT INTO "projects" VALUES(1,'default',8,8,NULL,0,6,7,'{"enabled":true,"retention_days":14.0,"max_items":1000,"unsure_below":0.5}');
INSERT INTO "projects" VALUES(2,'ja',2,2,NULL,0,NULL,NULL,NULL);
INSERT INTO "projects" VALUES(3,'gone',1,1,NULL,1,NULL,NULL,NULL);
CREATE TABLE reibun_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT reibun_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "reibun_version" VALUES('0004');
CREATE TABLE rejections (
	project_id INTEGER NOT NULL,
	"key" TEXT NOT NULL,
	entity TEXT NOT NULL,
	phrase TEXT NOT NULL,
	PRIMARY KEY (project_id, "key"),
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "rejections" VALUES(1,'159948c1065a7593df3c833008afa1a4','city','today');
CREATE TABLE revisions (
	project_id INTEGER NOT NULL,
	number BIGINT NOT NULL,
	base BIGINT NOT NULL,
	action TEXT NOT NULL,
	created_at DATETIME NOT NULL, author TEXT,
	PRIMARY KEY (project_id, number),
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "revisions" VALUES(1,1,1,'settings','2027-01-02 11:46:26.446037','editor');
INSERT INTO "revisions" VALUES(1,2,2,'import','2027-01-02 11:46:26.476741','editor');
INSERT INTO "revisions" VALUES(1,3,3,'entities','2027-01-02 11:46:26.501931','editor');
INSERT INTO "revisions" VALUES(1,4,4,'thesaurus','2027-01-02 11:46:26.529130','editor');
INSERT INTO "revisions" VALUES(1,5,5,'example','2027-01-02 11:46:26.549108','editor');
INSERT INTO "revisions" VALUES(1,6,6,'example','2027-01-02 11:46:26.570474','editor');
INSERT INTO "revisions" VALUES(1,7,6,'publish','2027-01-02 11:46:26.611233','editor');
INSERT INTO "revisions" VALUES(1,8,8,'example','2027-01-02 11:46:26.632951','editor');
INSERT INTO "revisions" VALUES(2,1,1,'settings','2027-01-02 11:46:26.799505','editor');
INSERT INTO "revisions" VALUES(2,2,2,'example','2027-01-02 11:46:27.185655','editor');
INSERT INTO "revisions" VALUES(3,1,1,'delete','2027-01-02 11:46:27.206354','editor');
CREATE TABLE settings (
	id INTEGER NOT NULL,
	project_id INTEGER NOT NULL,
	"key" TEXT NOT NULL,
	added BIGINT NOT NULL,
	removed BIGINT,
	document TEXT NOT NULL,
	PRIMARY KEY (id),
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "settings" VALUES(1,1,'',1,NULL,'{"timezone":"Europe/Oslo","threshold":2.5}');
INSERT INTO "settings" VALUES(2,2,'',1,NULL,'{"language":"ja"}');
CREATE TABLE test_examples (
	project_id INTEGER NOT NULL,
	number INTEGER NOT NULL,
	words TEXT NOT NULL,
	document TEXT NOT NULL,
	PRIMARY KEY (project_id, number),
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "test_examples" VALUES(1,0,'fly to paris','{"text":"fly to paris","intents":["book_flight"],"spans":[{"start":7,"end":12,"label":"destination","entity":"city"}]}');
INSERT INTO "test_examples" VALUES(1,1,'i want to fly to rome','{"text":"i want to fly to rome","intents":["book_flight"],"spans":[{"start":17,"end":21,"label":"destination","entity":"city"}]}');
CREATE TABLE thesaurus_rows (
	id INTEGER NOT NULL,
	project_id INTEGER NOT NULL,
	"key" TEXT NOT NULL,
	added BIGINT NOT NULL,
	removed BIGINT,
	document TEXT NOT NULL,
	PRIMARY KEY (id),
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "thesaurus_rows" VALUES(1,1,'6e71cb1d373bd998707dba8f1b571020',4,NULL,'[["travel","air"],"flight"]');
INSERT INTO "thesaurus_rows" VALUES(2,1,'ab7d056e0d0cf5f3ac5da0e990115ed1',4,NULL,'[["travel","air"],"ticket"]');
CREATE TABLE workers (
	id TEXT NOT NULL,
	alive_until DOUBLE NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO "workers" VALUES('68a9cdfb0663',1.79889040744747257232e+09);
CREATE UNIQUE INDEX settings_live ON settings (project_id, "key") WHERE removed IS NULL;
CREATE INDEX settings_added ON settings (project_id, added);
CREATE INDEX settings_removed ON settings (project_id, removed) WHERE removed IS NOT NULL;
CREATE UNIQUE INDEX examples_live ON examples (project_id, "key") WHERE removed IS NULL;
CREATE INDEX examples_added ON examples (project_id, added);
CREATE INDEX examples_removed ON examples (project_id, removed) WHERE removed IS NOT NULL;
CREATE UNIQUE INDEX entity_types_live ON entity_types (project_id, "key") WHERE removed IS NULL;
CREATE INDEX entity_types_added ON entity_types (project_id, added);
CREATE INDEX entity_types_removed ON entity_types (project_id, removed) WHERE removed IS NOT NULL;
CREATE UNIQUE INDEX entity_values_live ON entity_values (project_id, "key") WHERE removed IS NULL;
CREATE INDEX entity_values_added ON entity_values (project_id, added);
CREATE INDEX entity_values_removed ON entity_values (project_id, removed) WHERE removed IS NOT NULL;
CREATE INDEX entity_values_entity ON entity_values (project_id, entity);
CREATE UNIQUE INDEX thesaurus_rows_live ON thesaurus_rows (project_id, "key") WHERE removed IS NULL;
CREATE INDEX thesaurus_rows_added ON thesaurus_rows (project_id, added);
CREATE INDEX thesaurus_rows_removed ON thesaurus_rows (project_id, removed) WHERE removed IS NOT NULL;
CREATE UNIQUE INDEX corpora_name ON corpora (project_id, name);
CREATE INDEX jobs_status ON jobs (status);
COMMIT;
