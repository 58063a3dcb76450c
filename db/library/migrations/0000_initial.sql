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
CREATE TABLE `tombstones` (
	`session_id` text PRIMARY KEY NOT NULL,
	`trash_id` text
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