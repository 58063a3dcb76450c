CREATE TABLE `chats` (
	`session_id` text PRIMARY KEY NOT NULL,
	`provider` text,
	`model` text,
	`measure` text,
	`replaces` text,
	`replaced_by` text,
	`unsent` text
);
--> statement-breakpoint
CREATE TABLE `cuts` (
	`id` text PRIMARY KEY NOT NULL,
	`session_id` text NOT NULL,
	`keys` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `cuts_by_session` ON `cuts` (`session_id`);--> statement-breakpoint
CREATE TABLE `journal` (
	`id` integer PRIMARY KEY NOT NULL,
	`steps` text NOT NULL,
	`pending` text
);
--> statement-breakpoint
CREATE TABLE `kept_copies` (
	`id` integer PRIMARY KEY NOT NULL,
	`session_id` text NOT NULL,
	`source` text NOT NULL,
	`parent_id` text,
	`fingerprint` text,
	`pruned_count` integer DEFAULT 0 NOT NULL,
	`cut_stamp` text NOT NULL,
	`mask_stamp` text NOT NULL,
	`checkpoint` text,
	`facts` text NOT NULL,
	`findings` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `kept_copies_session_id_unique` ON `kept_copies` (`session_id`);--> statement-breakpoint
CREATE INDEX `kept_copies_by_parent` ON `kept_copies` (`parent_id`);--> statement-breakpoint
CREATE TABLE `kept_ids` (
	`id` integer PRIMARY KEY NOT NULL,
	`session_id` text NOT NULL,
	`copy_id` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `kept_ids_by_session` ON `kept_ids` (`session_id`,`copy_id`);--> statement-breakpoint
CREATE INDEX `kept_ids_by_copy` ON `kept_ids` (`copy_id`);--> statement-breakpoint
CREATE TABLE `kept_messages` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`copy_id` integer NOT NULL,
	`position` integer NOT NULL,
	`standing` text NOT NULL,
	`key` text NOT NULL,
	`stamp` text NOT NULL,
	`body` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `kept_messages_in_order` ON `kept_messages` (`copy_id`,`position`);--> statement-breakpoint
CREATE TABLE `marks` (
	`session_id` text PRIMARY KEY NOT NULL,
	`pinned` integer,
	`archived` integer,
	`title` text,
	`tags` text,
	`updated_at` real NOT NULL
);
--> statement-breakpoint
CREATE TABLE `secrets` (
	`scope` text NOT NULL,
	`owner` text NOT NULL,
	`name` text NOT NULL,
	`sealed` text NOT NULL,
	PRIMARY KEY(`scope`, `owner`, `name`)
);
--> statement-breakpoint
CREATE TABLE `successions` (
	`session_id` text PRIMARY KEY NOT NULL,
	`next_id` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `tombstones` (
	`session_id` text PRIMARY KEY NOT NULL,
	`trash_id` text,
	`erased_at` real
);
--> statement-breakpoint
CREATE TABLE `trash` (
	`id` text PRIMARY KEY NOT NULL,
	`kind` text NOT NULL,
	`session_id` text NOT NULL,
	`title` text NOT NULL,
	`message_count` integer NOT NULL,
	`created_at` real NOT NULL,
	`erasing` text
);
--> statement-breakpoint
CREATE TABLE `turns` (
	`seq` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`stream_id` text NOT NULL,
	`session_id` text NOT NULL,
	`prompt` text NOT NULL,
	`repeats` integer,
	`ending` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `turns_stream_id_unique` ON `turns` (`stream_id`);